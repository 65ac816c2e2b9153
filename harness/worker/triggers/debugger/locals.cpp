#include "harness/worker/triggers/debugger/locals.h"

namespace deoptcheck {
namespace {

// Each local costs the VM a safepoint.
constexpr size_t kDebuggedFrames = 3;
constexpr size_t kDebuggedLocalsOfAFrame = 48;
constexpr jlong kTagOfThread = 1;

jint JNICALL note_root(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                       jlong /*class_tag*/, jlong /*referrer_class_tag*/, jlong /*size*/,
                       jlong* /*tag*/, jlong* /*referrer_tag*/, jint /*length*/, void* roots) {
  if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.thread_tag == kTagOfThread)
    static_cast<std::set<std::pair<jint, jint>>*>(roots)->emplace(info->stack_local.depth,
                                                                  info->stack_local.slot);
  return 0;
}

// By their names, for the variables that are in scope.
std::map<std::string, jint> registers_of(jvmtiEnv* jvmti, jthread thread, jint depth) {
  jvmtiFrameInfo frame{};
  jint count = 0;
  shim::JvmtiMemory<jvmtiLocalVariableEntry> table(jvmti);
  jvmti->GetFrameLocation(thread, depth, &frame.method, &frame.location);
  jvmti->GetLocalVariableTable(frame.method, &count, table.out());
  std::map<std::string, jint> registers;
  for (const jvmtiLocalVariableEntry& entry : std::span(table.get(), count)) {
    const shim::JvmtiMemory<char> name(jvmti, entry.name);
    const shim::JvmtiMemory<char> signature(jvmti, entry.signature);
    const shim::JvmtiMemory<char> generic(jvmti, entry.generic_signature);
    if (entry.start_location <= frame.location &&
        frame.location < entry.start_location + entry.length)
      registers[name.text()] = entry.slot;
  }
  return registers;
}

}  // namespace

std::set<std::pair<jint, jint>> stack_roots(jvmtiEnv* jvmti, jthread thread) {
  std::set<std::pair<jint, jint>> roots;
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = note_root;
  jvmti->SetTag(thread, kTagOfThread);
  jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, &roots);
  jvmti->SetTag(thread, 0);
  return roots;
}

Locals::Locals(jvmtiEnv* jvmti, jthread thread, std::vector<std::pair<jint, FramePlace>> frames,
               bool runs_class_files)
    : jvmti_(jvmti),
      thread_(thread),
      frames_(std::move(frames)),
      runs_class_files_(runs_class_files) {
  std::erase_if(frames_, [](const auto& frame) { return frame.second.method == nullptr; });
  frames_.resize(std::min(frames_.size(), kDebuggedFrames));
}

std::vector<Locals::Local> Locals::live_in(jint depth, const FramePlace& place) const {
  std::map<std::string, jint> registers;
  if (!runs_class_files_) registers = registers_of(jvmti_, thread_, depth);
  const std::string_view kinds = place.locals();
  std::vector<Local> live;
  for (jint slot = 0; slot < std::ssize(kinds) && live.size() < kDebuggedLocalsOfAFrame; ++slot) {
    if (kinds[slot] == '-') continue;
    const std::string name = place.name_of_local(slot);
    if (runs_class_files_ || registers.contains(name))
      live.push_back({name, kinds[slot], depth, runs_class_files_ ? slot : registers[name]});
  }
  return live;
}

jvmtiError Locals::get(const Local& local, jvalue& value) const {
  switch (local.kind) {
    case 'I':
      return jvmti_->GetLocalInt(thread_, local.depth, local.slot, &value.i);
    case 'J':
      return jvmti_->GetLocalLong(thread_, local.depth, local.slot, &value.j);
    case 'F':
      return jvmti_->GetLocalFloat(thread_, local.depth, local.slot, &value.f);
    case 'D':
      return jvmti_->GetLocalDouble(thread_, local.depth, local.slot, &value.d);
    default:
      return local.name == "this"
                 ? jvmti_->GetLocalInstance(thread_, local.depth, &value.l)
                 : jvmti_->GetLocalObject(thread_, local.depth, local.slot, &value.l);
  }
}

void Locals::read(Anatomy& anatomy) const {
  if (frames_.empty()) return;
  if (current_env()->EnsureLocalCapacity(kDebuggedFrames * kDebuggedLocalsOfAFrame) != JNI_OK)
    current_env()->ExceptionClear();
  for (const auto& [depth, place] : frames_) {
    anatomy.begin_frame(place);
    for (const Local& local : live_in(depth, place)) {
      jvalue value{.j = 0};
      const jvmtiError error = get(local, value);
      // A VM may decline to look into a frame.
      if (error == JVMTI_ERROR_OPAQUE_FRAME || error == JVMTI_ERROR_MUST_POSSESS_CAPABILITY) {
        anatomy.add_gap();
      } else if (error != JVMTI_ERROR_NONE) {
        anatomy.add_text(local.name, fmt::format("the JVMTI error {}", static_cast<int>(error)));
      } else if (local.kind == 'L') {
        anatomy.add_object(local.name, value.l);
      } else {
        anatomy.add_primitive(local.name, local.kind,
                              local.kind == 'I' || local.kind == 'F' ? value.i : value.j);
      }
    }
    if (depth == frames_.front().first) read_monitors(anatomy);
  }
}

// JVMTI promises no order, and compiled and interpreted frames differ in it.
void Locals::read_monitors(Anatomy& anatomy) const {
  jint count = 0;
  shim::JvmtiMemory<jvmtiMonitorStackDepthInfo> owned(jvmti_);
  if (jvmti_->GetOwnedMonitorStackDepthInfo(thread_, &count, owned.out()) != JVMTI_ERROR_NONE)
    return;
  std::multiset<std::string> names;
  for (const jvmtiMonitorStackDepthInfo& one : std::span(owned.get(), count)) {
    const std::string name =
        one.monitor != nullptr ? class_name_of(current_env(), one.monitor) : "null";
    names.insert("that of an instance of " + name.substr(0, name.find("$$Lambda")));
  }
  anatomy.add_text(kOwnedMonitors,
                   names.empty() ? "none" : fmt::format("{}", fmt::join(names, " and ")));
}

void Locals::read_roots(Anatomy& anatomy) const {
  const std::set<std::pair<jint, jint>> roots = stack_roots(jvmti_, thread_);
  if (!runs_class_files_) return;
  for (const auto& [depth, place] : frames_) {
    anatomy.begin_frame(place);
    for (const Local& local : live_in(depth, place)) {
      if (local.kind == 'L')
        anatomy.add_text(local.name, roots.contains({depth, local.slot}) ? "a root of the heap"
                                                                         : "no root of the heap");
    }
  }
}

jvmtiError Locals::change_one(uint64_t choice) const {
  std::vector<Local> numbers;
  for (const auto& [depth, place] : frames_)
    std::ranges::copy_if(live_in(depth, place), std::back_inserter(numbers),
                         [](const Local& one) { return one.kind != 'L'; });
  if (numbers.empty()) return JVMTI_ERROR_INVALID_SLOT;
  const Local& local = numbers[choice % numbers.size()];
  jvalue value{};
  if (const jvmtiError error = get(local, value); error != JVMTI_ERROR_NONE) return error;
  switch (local.kind) {
    case 'I':
      // It stays a boolean, a byte or a char if it was one.
      return jvmti_->SetLocalInt(thread_, local.depth, local.slot, value.i ^ 1);
    case 'J':
      return jvmti_->SetLocalLong(thread_, local.depth, local.slot, value.j ^ 1);
    case 'F':
      return jvmti_->SetLocalFloat(thread_, local.depth, local.slot, value.f + 1);
    default:
      return jvmti_->SetLocalDouble(thread_, local.depth, local.slot, value.d + 1);
  }
}

}  // namespace deoptcheck
