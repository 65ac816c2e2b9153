#include "harness/worker/inspect/anatomy.h"

#include <bit>
#include <cmath>

#include "harness/worker/vm/java_values.h"

namespace deoptcheck {
namespace {

// Removed objects are few, small and near their frames, so the nearest come first and the rest of
// the heap is left to the outcome.
constexpr size_t kMostObjectsOfAReading = 128;
constexpr jsize kMostElementsOfAnArray = 256;

int64_t with_nans_alike(char kind, int64_t bits) {
  if (kind == 'F' && std::isnan(std::bit_cast<float>(static_cast<int32_t>(bits))))
    return std::bit_cast<int32_t>(NAN);
  if (kind == 'D' && std::isnan(std::bit_cast<double>(bits)))
    return std::bit_cast<int64_t>(double{NAN});
  return bits;
}

}  // namespace

std::string_view FramePlace::locals() const {
  if (instruction >= std::ssize(method->frames)) return "";
  const std::string_view all = method->frames[instruction];
  return all.substr(0, all.find('|'));
}

std::string_view FramePlace::stack() const {
  if (instruction >= std::ssize(method->frames)) return "";
  return std::string_view(method->frames[instruction]).substr(locals().size() + 1);
}

std::string FramePlace::name_of_local(int slot) const {
  for (const Variable& variable : method->variables) {
    if (variable.slot == slot && variable.from <= instruction && instruction < variable.to)
      return variable.name;
  }
  return slot == 0 && !method->is_static ? "this" : fmt::format("<local {}>", slot);
}

void Anatomy::begin_frame(const FramePlace& place) {
  open_objects();
  reading_.frames.push_back({place.method->full_name(),
                             index_.describe_site(place.method->first_site + place.instruction)});
}

void Anatomy::add_text(std::string name, std::string text) {
  reading_.frames.back().values.push_back({std::move(name), std::move(text)});
}

void Anatomy::add_primitive(std::string name, char kind, int64_t bits) {
  // A slot's other half may hold anything.
  if (kind == 'I') bits = static_cast<int32_t>(bits);
  if (kind == 'F') bits = static_cast<uint32_t>(bits);
  add_text(std::move(name), canonical_text({std::string(1, kind), bits}));
}

void Anatomy::add_object(std::string name, jobject object) {
  using Form = Portraits::Layout::Form;
  if (object == nullptr) return add_text(std::move(name), "null");
  jclass type = env_->GetObjectClass(object);
  const Portraits::Layout& layout = portraits_.layout_of(env_, type);
  env_->DeleteLocalRef(type);
  // A compiler may change the identity of the JDK's values, such as boxes and vectors.
  const bool is_value =
      layout.form != Form::kArray && layout.fields.empty() && layout.name != "java.lang.Object";
  if (is_value) return add_text(std::move(name), portraits_.of(env_, object));
  for (const Met& earlier : met_) {
    if (earlier.layout != &layout || env_->IsSameObject(earlier.object, object) == JNI_FALSE)
      continue;
    add_text(std::move(name), "the same object as " + earlier.name);
    reading_.frames.back().values.back().is_alias = true;
    return;
  }
  std::string text = layout.form == Form::kArray ? layout.name : "an instance of " + layout.name;
  if (layout.form == Form::kArray)
    text += fmt::format(" of length {}", env_->GetArrayLength(static_cast<jarray>(object)));
  add_text(name, std::move(text));
  if (met_.size() == kMostObjectsOfAReading) return;
  const Met& met = met_.emplace_back(Met{object, &layout, std::move(name)});
  if (layout.form == Form::kArray && layout.element != 'L' && layout.element != '[')
    add_elements(met);
}

void Anatomy::add_elements(const Met& array) {
  auto* elements = static_cast<jarray>(array.object);
  ReadValue& value = reading_.frames.back().values.back();
  value.element_type = array.layout->element;
  value.elements.resize(std::min(env_->GetArrayLength(elements), kMostElementsOfAnArray));
  auto* data = static_cast<char*>(env_->GetPrimitiveArrayCritical(elements, nullptr));
  for (size_t i = 0; data != nullptr && i < value.elements.size(); ++i) {
    value.elements[i] = with_nans_alike(
        value.element_type, bits_at(data + i * width_of(value.element_type), value.element_type));
  }
  env_->ReleasePrimitiveArrayCritical(elements, data, JNI_ABORT);
}

void Anatomy::open_objects() {
  for (; opened_ < met_.size(); ++opened_) {
    const Met& met = met_[opened_];
    if (env_->EnsureLocalCapacity(kMostElementsOfAnArray) != JNI_OK) env_->ExceptionClear();
    std::map<std::string_view, size_t> names;
    for (auto field = met.layout->fields.begin(); field != met.layout->fields.end(); ++field) {
      std::string name = met.name + '.' + field->name;
      // It hides a field of a superclass.
      name.append(names[field->name]++, '\'');
      if (field->kind == 'L' || field->kind == '[') {
        add_object(std::move(name), env_->GetObjectField(met.object, field->id));
      } else {
        add_text(std::move(name),
                 canonical_text(field_value(env_, nullptr, met.object, field->id, field->kind)));
      }
    }
    if (met.layout->element != 'L' && met.layout->element != '[') continue;
    auto* array = static_cast<jobjectArray>(met.object);
    for (jsize i = 0; i < std::min(env_->GetArrayLength(array), kMostElementsOfAnArray); ++i)
      add_object(fmt::format("{}[{}]", met.name, i), env_->GetObjectArrayElement(array, i));
  }
}

Reading Anatomy::finish(int64_t steps) {
  open_objects();
  reading_.steps = steps;
  return std::move(reading_);
}

}  // namespace deoptcheck
