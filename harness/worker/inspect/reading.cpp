#include "harness/worker/inspect/reading.h"

#include <fmt/format.h>

#include <functional>

#include "harness/model/value.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr size_t kShownValueTextBytes = 200;

// Until `take` gives false.
void for_each_difference(
    const Reading& first, const Reading& second,
    const std::function<bool(const ReadFrame&, const ReadValue&, const ReadValue&)>& take) {
  if (first.steps != second.steps) return;
  for (size_t depth = 0; depth < std::min(first.frames.size(), second.frames.size()); ++depth) {
    const ReadFrame& frame = second.frames[depth];
    if (first.frames[depth].place != frame.place) return;
    if (first.frames[depth].values == frame.values) continue;
    std::map<std::string_view, const ReadValue*> by_name;
    for (const ReadValue& value : first.frames[depth].values) by_name.emplace(value.name, &value);
    for (const ReadValue& value : frame.values) {
      const auto other = by_name.find(value.name);
      if (other == by_name.end() || *other->second == value) continue;
      // What was not shown may have been the first name of the object.
      if ((first.has_gaps || second.has_gaps) && (value.is_alias || other->second->is_alias))
        continue;
      if (!take(frame, *other->second, value)) return;
    }
  }
}

}  // namespace

std::optional<WrongValue> first_difference(const Reading& expected, const Reading& actual,
                                           const UnsteadyValues& unsteady) {
  std::optional<WrongValue> found;
  for_each_difference(
      expected, actual,
      [&](const ReadFrame& frame, const ReadValue& right, const ReadValue& wrong) {
        if (unsteady.contains({frame.method, wrong.name})) return true;
        found = {wrong.name, abbreviate(wrong.text, kShownValueTextBytes),
                 abbreviate(right.text, kShownValueTextBytes), frame.place};
        if (wrong.text != right.text) return false;
        const auto [wanted, got] = std::ranges::mismatch(right.elements, wrong.elements);
        if (got == wrong.elements.end() || wanted == right.elements.end()) return false;
        const std::string type(1, wrong.element_type);
        found = {fmt::format("{}[{}]", wrong.name, got - wrong.elements.begin()),
                 canonical_text({type, *got}), canonical_text({type, *wanted}), frame.place};
        return false;
      });
  return found;
}

void add_differences(const Reading& first, const Reading& second, UnsteadyValues& unsteady) {
  for_each_difference(
      first, second,
      [&](const ReadFrame& frame, const ReadValue& value, const ReadValue& /*other*/) {
        unsteady.emplace(frame.method, value.name);
        return true;
      });
}

}  // namespace deoptcheck
