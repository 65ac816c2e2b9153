#include "harness/worker/inspect/frame_watch.h"
#include "harness/worker/triggers/speculate/ways.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

constexpr size_t kInspectedSites = 10;
constexpr auto kInspectedVisits = std::to_array<int32_t>({1, 2, 3, 10});
constexpr int kReadingsOfInterpreter = 3;

class Inspection {
 public:
  explicit Inspection(Speculator& speculator)
      : speculator_(speculator),
        trial_(speculator.trial()),
        fuses_(trial_.driver().fuses()),
        watch_(trial_) {}

  void run(const Scope& focus) {
    std::vector<int> sites = trial_.index().sites_around(focus);
    sites.resize(std::min(sites.size(), kInspectedSites));
    if (sites.empty() || !watch_.can_compare()) return;
    const Survey survey = load_and_survey(trial_);
    trial_.load(Variant::kFused, sites);
    trial_.call_first();
    fuses_.reach_interpreter();
    CompiledBody body(trial_, survey);
    for (const int site : sites) {
      for (const Code& code : speculator_.contexts_of(site, body)) {
        for (const int32_t visit : kInspectedVisits) {
          if (trial_.is_out_of_time()) return;
          inspect(body, code, {site, visit});
        }
      }
    }
  }

 private:
  // The branch stays live during the call, so that interpreted visits count too.
  Reading read_at(const Visit& visit, const std::function<void()>& compile) {
    Reading reading;
    fuses_.with_branch_at(visit.first, [&] {
      compile();
      fuses_.light(static_cast<int32_t>(visit.second));
      watch_.during(kAnySteps, [&] {
        trial_.driver().arm(visit.first, 1, [&] { reading = watch_.read_now(); });
        trial_.call_unjudged(Phase::kSpeculating, "with a never-taken branch in " +
                                                      trial_.index().describe_site(visit.first));
      });
    });
    return reading;
  }

  void inspect(CompiledBody& body, const Code& code, const Visit& visit) {
    const auto interpret = [&] { return read_at(visit, [&] { body.discard(); }); };
    const Reading expected = interpret();
    if (expected.frames.empty()) return;
    const Reading actual = read_at(
        visit, [&] { body.compile_alone(code, trial_.index().method_of_site(visit.first)); });
    if (!first_difference(expected, actual, unsteady_)) return;
    for (int again = 0; again < kReadingsOfInterpreter; ++again)
      add_differences(expected, interpret(), unsteady_);
    trial_.observation().wrong_value = first_difference(expected, actual, unsteady_);
    if (trial_.observation().wrong_value) throw TrialOver();
  }

  Speculator& speculator_;
  Trial& trial_;
  Fuses& fuses_;
  FrameWatch watch_;
  UnsteadyValues unsteady_;
};

}  // namespace

void inspect_traps(Speculator& speculator, const Scope& focus) {
  Inspection(speculator).run(focus);
}

}  // namespace deoptcheck
