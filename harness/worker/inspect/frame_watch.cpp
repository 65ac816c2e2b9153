#include "harness/worker/inspect/frame_watch.h"

#include <algorithm>

#include "harness/worker/vm/tracer.h"
#include "support/on_exit.h"

namespace deoptcheck {
namespace {

// With those of the hook and of the JDK among them.
constexpr jint kReadFrames = 16;

void add_slots(std::string_view kinds, const std::vector<RawFrame::Slot>& slots,
               const std::function<std::string(int slot)>& name_of, Anatomy& anatomy) {
  for (int i = 0; i < std::ssize(kinds); ++i) {
    const int at = kinds[i] == 'J' || kinds[i] == 'D' ? i + 1 : i;
    if (kinds[i] == '-' || at >= std::ssize(slots)) continue;
    if (slots[at].is_object != (kinds[i] == 'L')) {
      anatomy.add_gap();
    } else if (slots[at].is_object) {
      anatomy.add_object(name_of(i), slots[at].object);
    } else {
      anatomy.add_primitive(name_of(i), kinds[i], slots[at].bits);
    }
  }
}

}  // namespace

// A compiler may let an object die early.
bool FrameWatch::can_compare() const { return !trial_.index().manifest().watches_object_death; }

void FrameWatch::during(int32_t most_steps, const std::function<void()>& call) {
  readings_.clear();
  thread_ = std::this_thread::get_id();
  most_steps_ = most_steps;
  armed_visits_ = 0;
  driver_.begin_census(trial_.index().manifest().site_count);
  driver_.limit_steps(most_steps);
  driver_.set_visit_listener([this](int site, bool is_due) { on_visit(site, is_due); });
  const OnExit leave([this] {
    was_cut_short_ = driver_.has_run_out_of_steps();
    driver_.report_each_visit(false);
    driver_.end_census();
    driver_.set_sequel(nullptr);
    pending_.reset();
    wanted_.clear();
  });
  call();
}

void FrameWatch::read_after(const Visit& visit) {
  if (std::this_thread::get_id() != thread_ || !trial_.vm().can().shows_frames || !can_compare())
    return;
  pending_ = visit;
  driver_.report_each_visit(true);
}

void FrameWatch::read_after_each(const std::set<Visit>& visits) {
  wanted_ = visits;
  std::for_each(visits.rbegin(), visits.rend(), [&](const Visit& visit) {
    driver_.make_due(visit.first, static_cast<int32_t>(visit.second));
  });
}

void FrameWatch::on_visit(int site, bool is_due) {
  if (std::this_thread::get_id() != thread_) return;
  if (const std::optional<Visit> visit = std::exchange(pending_, std::nullopt)) {
    driver_.report_each_visit(false);
    readings_[*visit] = read_now();
  }
  const auto due = wanted_.lower_bound({site, 0});
  if (!is_due || due == wanted_.end() || due->first != site) return;
  const Visit visit = *due;
  if (const auto next = wanted_.erase(due); next != wanted_.end() && next->first == site)
    driver_.make_due(site, static_cast<int32_t>(next->second - visit.second));
  read_after(visit);
}

Reading FrameWatch::read_now() {
  // A walk of the stack cannot stop short of the frames that are still compiled.
  if (trial_.has_removed_lock() && !trial_.vm().can().shows_removed_locks) {
    trial_.observation().unsteady_values.insert(
        "all, since a debug build cannot show a removed lock");
    return {};
  }
  JNIEnv* env = current_env();
  const LocalFrame frame(env, 128);
  const int64_t steps_so_far = steps();
  tracer().mute_thread(env);
  const OnExit leave([] { tracer().mute_thread(nullptr); });
  if (trial_.index().manifest().uses_threads && driver_.surroundings().other_threads() > 0)
    return {};

  const std::vector<std::pair<jint, FramePlace>> places = own_frames(nullptr);
  if (places.empty()) return {};
  const std::vector<RawFrame> frames = trial_.vm().interpreted_frames(
      [&](const std::string& name) { return trial_.index().is_own_class(name); },
      places.back().first + 1);
  Anatomy anatomy = new_anatomy();
  for (size_t i = 0; i < std::min(frames.size(), places.size()); ++i) {
    const FramePlace& place = places[i].second;
    if (place.method == nullptr) continue;
    const Scope seen{place.method->full_name(), frames[i].bci};
    if (trial_.index().site_at(seen, trial_.classes().variant()) !=
        place.method->first_site + place.instruction)
      break;
    anatomy.begin_frame(place);
    add_slots(
        place.locals(), frames[i].locals, [&](int slot) { return place.name_of_local(slot); },
        anatomy);
    // An operand may be wrong only because the field that it came from is.
    anatomy.open_objects();
    add_slots(
        place.stack(), frames[i].stack, [](int slot) { return fmt::format("<operand {}>", slot); },
        anatomy);
    anatomy.add_text("<the number of monitors>", std::to_string(frames[i].monitors.size()));
    for (int number = 1; jobject monitor : frames[i].monitors)
      anatomy.add_object(fmt::format("<monitor {}>", number++), monitor);
  }
  return anatomy.finish(steps_so_far);
}

std::vector<std::pair<jint, FramePlace>> FrameWatch::own_frames(jthread thread) const {
  std::array<jvmtiFrameInfo, kReadFrames> frames{};
  jint count = 0;
  tracer().jvmti()->GetStackTrace(thread, 0, kReadFrames, frames.data(), &count);
  const CaseIndex& index = trial_.index();
  std::vector<std::pair<jint, FramePlace>> own;
  for (jint depth = 0; depth < count; ++depth) {
    const profile::TraceMethod& named =
        tracer().trace_method(current_env(), frames.at(depth).method);
    if (!index.is_own_class(named.class_name)) continue;
    const MethodInfo* method = index.find(named);
    std::optional<int> site;
    if (method != nullptr && trial_.vm().can().runs_class_files) {
      site = index.site_at({method->full_name(), static_cast<int>(frames.at(depth).location)},
                           trial_.classes().variant());
    } else if (own.empty() && &index.method_of_site(driver_.last_armed_site()) == method) {
      site = driver_.last_armed_site();
    }
    own.emplace_back(depth, site ? FramePlace{method, *site - method->first_site} : FramePlace());
  }
  return own;
}

}  // namespace deoptcheck
