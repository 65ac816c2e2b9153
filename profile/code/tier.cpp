#include "profile/code/tier.h"

#include <algorithm>
#include <initializer_list>

namespace deoptcheck::profile::code {
namespace {

using NameParts = std::initializer_list<std::string_view>;

bool begins_with_any(std::string_view name, NameParts parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return name.starts_with(part); });
}

bool contains_any(std::string_view name, NameParts parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

bool is_v8_function(std::string_view name) {
  return begins_with_any(
      name, {"JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"});
}

Tier tier_of_v8_function(std::string_view name) {
  const std::string_view marked = name.substr(name.find(':') + 1);
  if (begins_with_any(marked, {"*", "+"}) || name.ends_with("-turbofan")) return Tier::kOptimized;
  if (name.starts_with("LazyCompile:")) return Tier::kBaseline;
  if (marked.starts_with('~') || name.starts_with("Interpreted")) return Tier::kInterpreter;
  return Tier::kBaseline;
}

Tier tier_of_stub(std::string_view name) {
  if (contains_any(name, {"Deopt", "UncommonTrap"})) return Tier::kDeoptimizer;
  if (contains_any(name, {"Interpreter", "BytecodeHandler:"})) return Tier::kInterpreter;
  return Tier::kStubs;
}

Tier tier_of_v8_runtime(std::string_view name) {
  if (contains_any(name, {"Deoptimiz", "Translated", "TranslationArrayIterator", "FrameWriter"})) {
    return Tier::kDeoptimizer;
  }
  if (contains_any(name, {"::compiler::", "::maglev::", "::baseline::"})) return Tier::kCompiler;
  if (contains_any(name, {"Scaveng", "MarkCompact", "Marking", "Sweeper", "Evacuat", "GCTracer",
                          "GarbageCollect", "CollectGarbage"})) {
    return Tier::kGc;
  }
  return Tier::kRuntime;
}

Tier tier_of_hotspot_runtime(std::string_view name) {
  if (contains_any(name, {"Deoptimiz", "vframeArray", "deoptimize", "compiledVFrame"})) {
    return Tier::kDeoptimizer;
  }
  if (contains_any(name, {"BytecodeInterpreter", "ZeroInterpreter"})) return Tier::kInterpreter;
  if (contains_any(name, {"G1Par", "G1CM", "G1Scan", "G1Full", "G1Concurrent", "PSPromotion",
                          "PSScavenge", "ParallelCompact", "MarkSweep", "DefNewGeneration",
                          "ScanClosure", "SerialFullGC", "OopOopIterate", "ZMark", "ZRelocate"})) {
    return Tier::kGc;
  }
  return Tier::kRuntime;
}

Tier tier_of_art_runtime(std::string_view name) {
  if (name.find("eoptimiz") != name.npos) return Tier::kDeoptimizer;
  if (name.find("art::gc::collector") != name.npos) return Tier::kGc;
  if (contains_any(name, {"art::interpreter::", "nterp_", "Nterp", "mterp_", "Mterp"})) {
    return Tier::kInterpreter;
  }
  return name.starts_with("art_quick_") ? Tier::kStubs : Tier::kRuntime;
}

}  // namespace

std::string_view name_of(Tier tier) {
  switch (tier) {
    case Tier::kInterpreter:
      return "interpreter";
    case Tier::kBaseline:
      return "baseline";
    case Tier::kOptimized:
      return "optimized";
    case Tier::kCompiled:
      return "compiled";
    case Tier::kAheadOfTime:
      return "aot";
    case Tier::kStubs:
      return "stubs";
    case Tier::kDeoptimizer:
      return "deoptimizer";
    case Tier::kGc:
      return "gc";
    case Tier::kCompiler:
      return "compiler";
    case Tier::kRuntime:
      return "runtime";
    case Tier::kNative:
      return "native";
    case Tier::kKernel:
      return "kernel";
    case Tier::kUnknown:
      break;
  }
  return "unknown";
}

bool is_v8_name(std::string_view name) {
  return is_v8_function(name) ||
         begins_with_any(name, {"Builtin:", "BytecodeHandler:", "Handler:", "RegExp:", "RegExp."});
}

Tier tier_of_generated_code(std::string_view name) {
  if (is_v8_function(name)) return tier_of_v8_function(name);
  if (begins_with_any(name, {"C1:", "C1-OSR:"})) return Tier::kBaseline;
  if (begins_with_any(name, {"C2:", "C2-OSR:"})) return Tier::kOptimized;
  if (name.starts_with("Native:")) return Tier::kStubs;
  if (begins_with_any(name, {"RegExp:", "RegExp."})) return Tier::kCompiled;
  const bool is_java_method = name.ends_with(')') && name.find('.') < name.find('(');
  return is_java_method ? Tier::kCompiled : tier_of_stub(name);
}

Tier tier_of_native_code(std::string_view name, std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);
  // A class among the parameters says nothing of what the function does.
  const size_t anonymous = name.rfind("(anonymous namespace)::");
  name = name.substr(0, name.find('(', anonymous == name.npos ? 0 : anonymous + 1));

  if (name.starts_with("Builtins_")) {
    return name.ends_with("Handler") ? Tier::kInterpreter : tier_of_stub(name);
  }
  if (name.find("v8::internal::") != name.npos) return tier_of_v8_runtime(name);
  if (file == "libjvm.so") return tier_of_hotspot_runtime(name);
  if (file.starts_with("libart") && file.ends_with("-compiler.so")) return Tier::kCompiler;
  if (file == "libart.so" || file == "libartd.so") return tier_of_art_runtime(name);
  if (file.ends_with(".oat") || file.ends_with(".odex")) return Tier::kAheadOfTime;
  if (contains_any(file, {"jit_app_cache", "jit_zygote_cache", "JIT app cache", "JIT zygote cache",
                          "jit-cache", "jit-code-cache"})) {
    return Tier::kCompiled;
  }
  return Tier::kNative;
}

Tier tier_of_thread(std::string_view name) {
  if (begins_with_any(name, {"C1 Compiler", "C2 Compiler", "JVMCI", "Jit thread pool"})) {
    return Tier::kCompiler;
  }
  if (begins_with_any(name, {"GC Thread#", "G1 ", "ParGC Thread", "ZWorker", "XWorker", "ZDriver",
                             "Shenandoah", "HeapTaskDaemon"})) {
    return Tier::kGc;
  }
  return Tier::kUnknown;
}

}  // namespace deoptcheck::profile::code
