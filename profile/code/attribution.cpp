#include "profile/code/attribution.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "profile/code/symbolizer.h"
#include "profile/perf/recording_reader.h"

namespace deoptcheck::profile::code {
namespace {

// A thread's first samples come before it has taken its name, so names are given at the end.
StackProfile with_thread_names(const StackProfile& unnamed, const Processes& processes) {
  StackProfile named(unnamed.info());
  for (const Frame& frame : unnamed.frames()) named.add_frame(frame);
  for (const StackProfile::Node& node : unnamed.nodes()) {
    const uint64_t tid = unnamed.threads()[node.thread].id;
    named.add_weight(node.is_root()
                         ? named.add_thread({tid, std::string(processes.thread_name(tid))})
                         : named.add_child(node.parent, node.frame),
                     node.self);
  }
  return named;
}

// Follows a recording from event to event, and counts its samples.
class TickCounter {
 public:
  TickCounter(const InputFile& recording, AttributionOptions options)
      : recording_(recording), reader_(recording), options_(std::move(options)) {
    std::ranges::sort(options_.pids);
    if (options_.keep_stacks) profile_.stacks.emplace();
  }

  TickProfile count() && {
    try {
      reader_.read([this](const perf::Event& event) { handle(event); });
    } catch (const perf::TruncatedInput& error) {
      if (!options_.allow_truncated) {
        throw InputError(
            fmt::format("{}; --allow-truncated uses the part that is whole", error.what()));
      }
      profile_.warnings.emplace_back(error.what());
    } catch (const std::length_error& error) {
      recording_.fail(error.what());
    }
    profile_.records = metadata().records;
    profile_.code_logs = generated_.finish();
    check_events();
    warn_of_doubtful_ticks();
    describe_stacks();
    list_libraries();
    list_symbols();
    return std::move(profile_);
  }

 private:
  const perf::Metadata& metadata() const { return reader_.metadata(); }

  void handle(const perf::Event& event) {
    if (!std::exchange(started_, true)) generated_.start();
    std::visit([&](const auto& what) { apply(what, event.time); }, event.what);
  }

  void apply(const perf::Mapping& mapping, uint64_t time) {
    if (!generated_.notice_mapping(mapping)) return;
    if (processes_.apply(mapping).is_anonymous) return;
    generated_.notice_file_at(mapping.pid, time, mapping.start, mapping.size);
  }

  void apply(const perf::ThreadName& name, uint64_t /*time*/) {
    processes_.apply(name);
    if (name.by_exec) generated_.notice_exec(name.pid);
  }

  void apply(const perf::Fork& fork, uint64_t /*time*/) { processes_.apply(fork); }

  void apply(const perf::Sample& sample, uint64_t time) {
    const std::vector<uint32_t>& pids = options_.pids;
    if (!pids.empty() && !std::ranges::binary_search(pids, sample.pid)) return;
    if (sample.counter >= samples_by_counter_.size())
      samples_by_counter_.resize(sample.counter + 1);
    ++samples_by_counter_[sample.counter];
    if (!is_wanted(metadata().counters[sample.counter])) return;
    if (profile_.samples++ == 0) first_time_ = time;
    last_time_ = std::max(last_time_, time);

    const Symbolizer::Location location = symbolizer_.locate(sample.pid, time, sample.address);
    SymbolTicks& symbol = symbolizer_.symbols()[location.symbol];
    ++symbol.ticks;
    ++profile_.ticks_by_tier[static_cast<size_t>(tier_of_tick(symbol.tier, sample.tid))];
    if (location.body != Symbolizer::kNoBody) {
      CodeBody& body = symbol.bodies[location.body];
      ++body.ticks;
      ++body.ticks_by_offset[location.offset];
    }
    if (location.region != nullptr) {
      ticks_by_file_.resize(processes_.files().size());
      ++ticks_by_file_[location.region->file];
    }
    if (!location.in_symbol) ++profile_.outside_symbols;
    if (!location.in_symbol && location.region == nullptr) ++profile_.unaccounted;
    if (location.is_ambiguous) ++ambiguous_ticks_;
    if (profile_.stacks) add_stack(*profile_.stacks, sample, time, location.symbol);
  }

  // "cpu-clock" also stands for "cpu-clock:u".
  bool is_wanted(const perf::Counter& counter) const {
    const std::string& wanted = options_.event;
    return wanted.empty() || counter.name == wanted || counter.name.starts_with(wanted + ':');
  }

  // Whatever native code a compiler or GC thread runs, it runs for that purpose.
  Tier tier_of_tick(Tier of_symbol, uint32_t tid) const {
    if (of_symbol < Tier::kDeoptimizer || of_symbol > Tier::kNative) return of_symbol;
    const Tier of_thread = tier_of_thread(processes_.thread_name(tid));
    return of_thread == Tier::kUnknown ? of_symbol : of_thread;
  }

  void add_stack(StackProfile& stacks, const perf::Sample& sample, uint64_t time, uint32_t leaf) {
    StackProfile::NodeId node = stacks.add_thread({.id = sample.tid});
    for (size_t i = sample.callers.size(); i-- > 0;) {
      const uint32_t caller = symbolizer_.locate(sample.pid, time, sample.callers[i]).symbol;
      node = stacks.add_child(node, frame_of(stacks, caller));
    }
    stacks.add_weight(stacks.add_child(node, frame_of(stacks, leaf)), 1);
  }

  StackProfile::FrameId frame_of(StackProfile& stacks, uint32_t symbol) {
    if (symbol >= frames_.size()) frames_.resize(symbol + 1, StackProfile::kNone);
    if (frames_[symbol] == StackProfile::kNone) {
      const SymbolTicks& row = symbolizer_.symbols()[symbol];
      frames_[symbol] = stacks.add_frame({.name = row.name, .file = row.origin});
    }
    return frames_[symbol];
  }

  std::vector<std::string> sampled_events() const {
    std::vector<std::string> names;
    for (size_t i = 0; i < samples_by_counter_.size(); ++i) {
      if (samples_by_counter_[i] > 0) names.push_back(metadata().counters[i].name);
    }
    return names;
  }

  void check_events() {
    const std::vector<std::string> names = sampled_events();
    if (names.empty()) {
      profile_.warnings.push_back(recording_.name() + ": the recording has no samples" +
                                  (options_.pids.empty() ? "" : " of these processes"));
    } else if (profile_.samples == 0) {
      recording_.fail(fmt::format("no samples of the event \"{}\"; it has {}", options_.event,
                                  fmt::join(names, ", ")));
    } else if (names.size() > 1 && options_.event.empty()) {
      profile_.warnings.push_back(fmt::format("{}: samples of {} are added up; --event picks one",
                                              recording_.name(), fmt::join(names, ", ")));
    }
  }

  void warn_of_doubtful_ticks() {
    if (metadata().lost_samples > 0) {
      profile_.warnings.push_back(fmt::format("{}: the kernel lost {} records; sample less often",
                                              recording_.name(), metadata().lost_samples));
    }
    if (ambiguous_ticks_ > 0) {
      profile_.warnings.push_back(fmt::format(
          "{} ticks are at addresses that held different code at different times, and went to the "
          "last; a jitdump recorded with -k mono tells them apart",
          ambiguous_ticks_));
    }
    if (profile_.code_logs.empty() && profile_.ticks_in(Tier::kUnknown) * 10 > profile_.samples) {
      profile_.warnings.push_back(fmt::format(
          "{} ticks are in memory that no file describes; for generated code, give --log, "
          "--jitdump or --perf-map",
          profile_.ticks_in(Tier::kUnknown)));
    }
  }

  void describe_stacks() {
    if (!profile_.stacks) return;
    const std::vector<std::string> names = sampled_events();
    std::string event = options_.event;
    if (event.empty()) event = names.size() == 1 ? names.front() : "cpu";
    profile_.stacks->set_info({.title = recording_.name(),
                               .event = event.substr(0, event.find(':')),
                               .duration_nanos = last_time_ - first_time_});
    profile_.stacks = with_thread_names(*profile_.stacks, processes_);
  }

  void list_libraries() {
    std::map<std::string, uint64_t> by_name;
    for (size_t i = 0; i < ticks_by_file_.size(); ++i) {
      if (ticks_by_file_[i] == 0) continue;
      by_name[symbolizer_.host_name(processes_.files()[i])] += ticks_by_file_[i];
    }
    for (const auto& [name, ticks] : by_name) profile_.libraries.push_back({name, ticks});
    std::ranges::stable_sort(profile_.libraries, std::greater(), &LibraryTicks::ticks);
  }

  void list_symbols() {
    profile_.symbols = std::move(symbolizer_.symbols());
    std::erase_if(profile_.symbols, [](const SymbolTicks& symbol) { return symbol.ticks == 0; });
    std::ranges::sort(profile_.symbols, [](const SymbolTicks& a, const SymbolTicks& b) {
      return std::tie(b.ticks, a.name, a.origin) < std::tie(a.ticks, b.name, b.origin);
    });
    for (SymbolTicks& symbol : profile_.symbols) {
      std::erase_if(symbol.bodies, [](const CodeBody& body) { return body.ticks == 0; });
      std::ranges::stable_sort(symbol.bodies, std::greater(), &CodeBody::ticks);
    }
  }

  const InputFile& recording_;
  perf::RecordingReader reader_;
  AttributionOptions options_;
  TickProfile profile_;
  Processes processes_;
  GeneratedCode generated_{options_, metadata(), profile_.warnings};
  Symbolizer symbolizer_{options_, metadata(), processes_, generated_, profile_.warnings};

  bool started_ = false;
  uint64_t first_time_ = 0;
  uint64_t last_time_ = 0;
  uint64_t ambiguous_ticks_ = 0;
  std::vector<uint64_t> samples_by_counter_;
  std::vector<uint64_t> ticks_by_file_;
  std::vector<StackProfile::FrameId> frames_;  // by symbol
};

}  // namespace

TickProfile attribute_ticks(const InputFile& recording, AttributionOptions options) {
  return TickCounter(recording, std::move(options)).count();
}

}  // namespace deoptcheck::profile::code
