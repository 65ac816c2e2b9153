#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deoptcheck {

// The hooks that every case has. Those of the sweep are numbered from 2.
constexpr int kHereSite = 0;
constexpr int kCallerSite = 1;

// The generated caller's class is named after the entry class.
constexpr const char* kCallerSuffix = "$DeoptcheckCaller";

// A method at which the harness can enter a case, and what it may do.
struct Entry {
  std::string name;
  std::string descriptor;
  std::string caller_descriptor;  // for a program, always that of the classic main
  bool is_static = true;
  bool calls_here = false;
  bool starts_tracing = false;
  bool reads_mode = false;
  bool has_loop = false;
  bool toggles_after_loop = false;
  bool reads_exceptions = false;
};

// Which arguments a method may be given, besides those that the case gives it.
enum class Freedom {
  kNone,  // it may reach outside the VM, or wait
  kNear,  // their size may become that of an allocation
  kAny,
};

struct Variable {
  std::string name;
  int slot = 0;
  int from = 0;  // the first instruction at which it has that name, and the one past the last
  int to = 0;
};

// One of a case's methods. Instruction i is site first_site + i.
struct MethodInfo {
  std::string class_name;
  std::string name;
  std::string descriptor;
  std::string source_file;
  bool in_library = false;
  int code_bytes = 0;
  int first_site = 0;
  std::vector<int> bcis;
  std::vector<int> sweep_bcis;  // where each site starts in the sweep variant
  std::vector<int> lines;
  std::vector<int> loop_heads;    // instructions
  std::vector<int> unhooked;      // instructions
  std::vector<int> opcodes = {};  // without their short and wide forms
  std::vector<int> targets = {};  // the instructions that jumps and handlers lead to
  bool is_static = true;
  Freedom freedom = Freedom::kNone;
  std::vector<int64_t> constants = {};
  // Before each instruction: a letter for each local, a bar, and one for each slot of the stack.
  // The letters are I, J, F, D and L, or a dash for what is dead, the second half of a value, or
  // not yet constructed. It is empty for a library, and where the builder could not tell.
  std::vector<std::string> frames = {};
  // Then its frame cannot be popped, since the caller would pass on what is in those slots.
  bool spoils_arguments = false;
  std::vector<Variable> variables = {};

  std::string full_name() const { return class_name + '.' + name + descriptor; }
};

// What one of ART's tests needs besides a VM.
struct ArtTestNeeds {
  bool loads_library = false;
  bool uses_runtime = false;  // VMDebug, or deoptcheck.Deopt
  bool asks_about_frames = false;
  std::string missing_native;  // one that the test library lacks

  // The reason to skip the test for that, or "".
  std::string unmet() const;
};

// What the builder found in a case.
struct Manifest {
  std::string entry_class;  // empty if the case has no such class
  int release = 0;          // of the case's own class files
  int site_count = 0;
  std::vector<Entry> entries;
  std::vector<MethodInfo> methods;
  ArtTestNeeds art_test = {};

  std::string main_holder = {};  // the class that declares an inherited main, else the entry class
  std::string module_name = {};  // that the sources declare
  // Some class, of a library too, names VMDebug or Deopt.throughNative, which need the agent.
  bool uses_runtime = false;
  bool uses_hashes = false;  // or random numbers, or collections in the order of hashes
  // The rest is about the case's own classes.
  bool watches_object_death = false;  // by references, a finalizer or the free memory
  bool uses_threads = false;
  std::vector<std::string> created_throwables = {};  // classes that they declare or instantiate

  std::string caller_class() const { return entry_class + kCallerSuffix; }
};

// Throws InputError if the text is the builder's report of a bad case.
Manifest parse_manifest(std::string_view text);

}  // namespace deoptcheck
