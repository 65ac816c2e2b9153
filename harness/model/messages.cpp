#include "harness/model/messages.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "support/files.h"

namespace deoptcheck {
namespace {

using Wire = nlohmann::json;

// Every struct travels as the array of these members. Both ends come from one build.
#define DEOPTCHECK_MEMBERS(Type, ...)         \
  auto members(std::same_as<Type> auto& it) { \
    auto& [__VA_ARGS__] = it;                 \
    return std::tie(__VA_ARGS__);             \
  }
DEOPTCHECK_MEMBERS(Value, type, bits, text, elements)
DEOPTCHECK_MEMBERS(Entry, name, descriptor, caller, is_static, here, starts, mode, loop, toggles,
                   exceptions)
DEOPTCHECK_MEMBERS(Launch, family, library, shim, jar, options, compilation, agent, details,
                   assertions, path, main, habits, debugging, locals, directory, gdb)
DEOPTCHECK_MEMBERS(Start, launch, directory, build)
DEOPTCHECK_MEMBERS(Body, jar, manifest, resources, extra_jar, extra_name, entry, program, arguments,
                   warmup_calls, dont_inline, interval)
DEOPTCHECK_MEMBERS(Disturbance, number, salt, clock, stack, heap)
DEOPTCHECK_MEMBERS(OtherCall, method, arguments)
DEOPTCHECK_MEMBERS(Rehearsal, calling, calls, disturbance, gc, limit, other_call)
DEOPTCHECK_MEMBERS(SteadyEnds, head, tail)
DEOPTCHECK_MEMBERS(ChannelMask, whole, names, lines, ends, unordered)
DEOPTCHECK_MEMBERS(Occasion, arguments, first)
DEOPTCHECK_MEMBERS(Answer, outcomes, unstable)
DEOPTCHECK_MEMBERS(Scope, method, bci, line)
DEOPTCHECK_MEMBERS(StressOrders, manner, seed, tier, trigger, packages, places, budget, options,
                   classes, logs)
DEOPTCHECK_MEMBERS(StressWelcome, orders, directory, shim)
DEOPTCHECK_MEMBERS(ClassToHook, bytes)
DEOPTCHECK_MEMBERS(HookedMethod, name, first, hooks, polls, loops, marks)
DEOPTCHECK_MEMBERS(HookedClass, bytes, source, methods)
DEOPTCHECK_MEMBERS(StressedVm, library, id, description, options, lack, watches, control)
DEOPTCHECK_MEMBERS(StressNews, compiled, proven, deopts, toggled, planted, intrinsics, refused)
DEOPTCHECK_MEMBERS(Experiment, calling, tier, trigger, answers, lists_calls, must_prove, budget,
                   group, firings, unsteady, mechanism, stress, focus)
DEOPTCHECK_MEMBERS(Pace, allowance, stall, reference)
DEOPTCHECK_MEMBERS(Request, body, task, pace, seed, stop_at)
DEOPTCHECK_MEMBERS(Capabilities, speculates, keeps_code, logs, loops, compiles, frees_code,
                   exceptions, picks, frames, debuggers, class_files, setting_local, removed_locks,
                   last_throw)
DEOPTCHECK_MEMBERS(VmIdentity, family, name, version, release, can, build, description, options)
DEOPTCHECK_MEMBERS(Position, phase, site, call)
DEOPTCHECK_MEMBERS(Stalled, position, seconds)
DEOPTCHECK_MEMBERS(Ending, position, status)
DEOPTCHECK_MEMBERS(TraceFile, bytes)
DEOPTCHECK_MEMBERS(Calibration, mismatch, habits)
DEOPTCHECK_MEMBERS(TracingModes, before, during, after)
DEOPTCHECK_MEMBERS(Removed, allocations, locks)
DEOPTCHECK_MEMBERS(Deopt, method, bci, from, count, evidence, reason, root, source, line, caller,
                   removed, forced_by, compile_id)
DEOPTCHECK_MEMBERS(TrapCount, planted, taken)
DEOPTCHECK_MEMBERS(MethodTraps, method, by_reason, missed)
DEOPTCHECK_MEMBERS(MethodCoverage, method, sites, reached, proven, unproven, unhooked)
DEOPTCHECK_MEMBERS(TracedCalls, methods, entries, unwinds, overflowed)
DEOPTCHECK_MEMBERS(Outcome, texts)
DEOPTCHECK_MEMBERS(SeenOutcome, outcome, occasion, load, text, linkage, position, deopts)
DEOPTCHECK_MEMBERS(Divergence, call, text, interpreted, seen)
DEOPTCHECK_MEMBERS(WrongValue, name, actual, expected, place, rebuilt, position, deopts)
DEOPTCHECK_MEMBERS(WrongEffect, interpreted, seen)
DEOPTCHECK_MEMBERS(Refusal, reason, message)
DEOPTCHECK_MEMBERS(Observation, obstacle, outcomes, divergence, value, effect, unsteady, compared,
                   traces, modes, problem, lost_exit, calls, deopts, gaps, trapped, coverage, traps,
                   compiled, intrinsics, trouble, control, heap, gc, salt, seconds, pace, spent)
#undef DEOPTCHECK_MEMBERS

template <typename T>
concept HasMembers = requires(T& it) {
  members(it);
};
template <typename T, template <typename...> typename Template>
constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <typename T>
Wire pack(const T& it) {
  Wire wire = Wire::array();
  if constexpr (HasMembers<T>) {
    std::apply([&](auto&... each) { (wire.push_back(pack(each)), ...); },
               members(const_cast<T&>(it)));
  } else if constexpr (kIsA<T, std::variant>) {
    wire.push_back(it.index());
    std::visit([&](const auto& held) { wire.push_back(pack(held)); }, it);
  } else if constexpr (kIsA<T, std::pair>) {
    wire = Wire::array({pack(it.first), pack(it.second)});
  } else if constexpr (kIsA<T, std::vector> || kIsA<T, std::map> ||
                       std::same_as<T, std::u16string>) {
    for (const auto& element : it) wire.push_back(pack(element));
  } else if constexpr (kIsA<T, std::optional>) {
    if (it) wire.push_back(pack(*it));
  } else if constexpr (!std::is_empty_v<T>) {
    wire = it;
  }
  return wire;
}

template <typename Variant, size_t kIndex = 0>
Variant unpack_alternative(const Wire& wire);

template <typename T>
void unpack(const Wire& wire, T& it) {
  if constexpr (HasMembers<T>) {
    size_t next = 0;
    std::apply([&](auto&... each) { (unpack(wire.at(next++), each), ...); }, members(it));
  } else if constexpr (kIsA<T, std::vector> || std::same_as<T, std::u16string>) {
    it.resize(wire.size());
    for (size_t i = 0; i < it.size(); ++i) unpack(wire.at(i), it[i]);
  } else if constexpr (kIsA<T, std::variant>) {
    it = unpack_alternative<T>(wire);
  } else if constexpr (kIsA<T, std::map>) {
    for (const Wire& entry : wire) {
      typename T::key_type key{};
      unpack(entry.at(0), key);
      unpack(entry.at(1), it[key]);
    }
  } else if constexpr (kIsA<T, std::optional>) {
    if (!wire.empty()) unpack(wire.at(0), it.emplace());
  } else if constexpr (!std::is_empty_v<T>) {
    it = wire.get<T>();
  }
}

template <typename Variant, size_t kIndex>
Variant unpack_alternative(const Wire& wire) {
  if constexpr (kIndex == std::variant_size_v<Variant>) {
    throw std::runtime_error("a message of an unknown kind");
  } else {
    if (wire.at(0) != kIndex) return unpack_alternative<Variant, kIndex + 1>(wire);
    Variant variant(std::in_place_index<kIndex>);
    unpack(wire.at(1), std::get<kIndex>(variant));
    return variant;
  }
}

// A length, then MessagePack, which unlike JSON text can hold any bytes.
template <typename Message>
std::string frame(const Message& message) {
  std::string bytes(sizeof(uint32_t), '\0');
  Wire::to_msgpack(pack(message), bytes);
  const auto length = static_cast<uint32_t>(bytes.size() - sizeof(uint32_t));
  std::memcpy(bytes.data(), &length, sizeof length);
  return bytes;
}

}  // namespace

std::string encode(const ToWorker& message) { return frame(message); }
std::string encode(const FromWorker& message) { return frame(message); }

template <typename Message>
std::optional<Message> take_message(std::string& received) {
  uint32_t length = 0;
  if (received.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, received.data(), sizeof length);
  if (length > 512 * kMiB) throw std::runtime_error("a message of more than 512 MiB");
  if (received.size() < sizeof length + length) return std::nullopt;
  const char* start = received.data() + sizeof length;
  const Wire wire = Wire::from_msgpack(start, start + length);
  received.erase(0, sizeof length + length);
  return unpack_alternative<Message>(wire);
}

template std::optional<ToWorker> take_message(std::string& received);
template std::optional<FromWorker> take_message(std::string& received);

}  // namespace deoptcheck
