#include "harness/worker/triggers/speculate/variations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace deoptcheck {
namespace {

constexpr size_t kMostConstants = 8;
constexpr size_t kMostVariedParts = 4;
constexpr size_t kValuesOfAPart = 4;

std::pair<int64_t, int64_t> range_of(char type) {
  switch (type) {
    case 'Z':
      return {0, 1};
    case 'B':
      return {INT8_MIN, INT8_MAX};
    case 'S':
      return {INT16_MIN, INT16_MAX};
    case 'C':
      return {0, UINT16_MAX};
    case 'I':
      return {INT32_MIN, INT32_MAX};
    default:
      return {INT64_MIN, INT64_MAX};
  }
}

int64_t wrapping_sum(int64_t number, int64_t step) {
  return static_cast<int64_t>(static_cast<uint64_t>(number) + static_cast<uint64_t>(step));
}

template <typename Real, typename Bits>
std::vector<int64_t> other_reals(int64_t bits, Freedom freedom) {
  using Limits = std::numeric_limits<Real>;
  const auto seen = std::bit_cast<Real>(static_cast<Bits>(bits));
  std::vector<Real> reals = {
      std::nextafter(seen, Real{0}), -seen, 0, -Real{0}, 1, Limits::quiet_NaN()};
  if (freedom == Freedom::kAny) {
    reals.insert(reals.end(),
                 {Limits::denorm_min(), Limits::max(), -Limits::infinity(), Limits::infinity()});
  }
  std::vector<int64_t> all(reals.size());
  std::ranges::transform(reals, all.begin(),
                         [](Real real) { return static_cast<int64_t>(std::bit_cast<Bits>(real)); });
  return all;
}

class Varier {
 public:
  Varier(Freedom freedom, std::vector<int64_t> landmarks, Random& random)
      : freedom_(freedom), landmarks_(std::move(landmarks)), random_(random) {}

  // `alike` are the values that were seen in the same place.
  std::vector<Value> others_than(const Value& value, const std::vector<Value>& alike) {
    std::vector<Value> others;
    if (value.type.size() == 1) {
      for (const int64_t bits : other_bits(value, alike)) others.push_back({value.type, bits});
    } else if (value.type == kStringType) {
      // The last needs two bytes for each letter.
      for (const std::u16string& text : {std::u16string(), value.text.substr(0, 1),
                                         value.text + value.text, value.text + u'\x20AC'}) {
        others.push_back({value.type, 0, text});
      }
    } else if (!value.type.empty()) {
      if (value.type.starts_with('[')) add_other_lengths(value, others);
      add_other_parts(value, others);
    }
    return others;
  }

 private:
  std::vector<int64_t> other_bits(const Value& value, const std::vector<Value>& alike) const {
    if (value.type == "F") return other_reals<float, uint32_t>(value.bits, freedom_);
    if (value.type == "D") return other_reals<double, uint64_t>(value.bits, freedom_);
    int64_t least = value.bits;
    int64_t most = value.bits;
    for (const Value& other : alike) {
      if (other.type != value.type) continue;
      least = std::min(least, other.bits);
      most = std::max(most, other.bits);
    }
    const auto [lowest, highest] = range_of(value.type.front());
    std::vector<int64_t> all = {wrapping_sum(least, -1), wrapping_sum(most, 1), 0, 1, 2, -1};
    if (freedom_ == Freedom::kNear) {
      all.push_back(least / 2 > 0 ? least / 2 : 0);
    } else {
      all.insert(all.end(), {least / 2, wrapping_sum(most, most), wrapping_sum(~most, 1)});
      for (const int64_t landmark : landmarks_)
        all.insert(all.end(), {wrapping_sum(landmark, -1), landmark, wrapping_sum(landmark, 1)});
      all.insert(all.end(), {lowest + 1, highest - 1, lowest, highest});
    }
    std::erase_if(
        all, [low = lowest, high = highest](int64_t bits) { return bits < low || bits > high; });
    return all;
  }

  static void add_other_lengths(const Value& array, std::vector<Value>& others) {
    const size_t length = array.elements.size();
    if (length == 0) return;
    for (const size_t other : {length - 1, length + 1, length / 2, size_t{1}, size_t{0}}) {
      others.emplace_back(array).elements.resize(other, array.elements.back());
    }
  }

  // Of an array's elements, or an object's fields.
  void add_other_parts(const Value& whole, std::vector<Value>& others) {
    const size_t parts = whole.elements.size();
    for (size_t i = 0; i < std::min(parts, kMostVariedParts); ++i) {
      const size_t part = parts <= kMostVariedParts ? i : random_.below(parts);
      const Value& value = whole.elements[part];
      std::vector<Value> values = others_than(value, {});
      random_.shuffle(values);
      values.resize(std::min(values.size(), kValuesOfAPart));
      if (value.type.size() > 1) values.emplace_back();
      for (Value& other : values) others.emplace_back(whole).elements[part] = std::move(other);
    }
  }

  Freedom freedom_;
  std::vector<int64_t> landmarks_;
  Random& random_;
};

std::vector<int64_t> landmarks_for(const Arguments& arguments, std::span<const int64_t> constants,
                                   Random& random) {
  std::vector<int64_t> landmarks(constants.begin(), constants.end());
  random.shuffle(landmarks);
  landmarks.resize(std::min(landmarks.size(), kMostConstants));
  for (const Value& value : arguments) {
    if (value.type.starts_with('[')) landmarks.push_back(std::ssize(value.elements));
    if (value.type == kStringType) landmarks.push_back(std::ssize(value.text));
  }
  return landmarks;
}

}  // namespace

std::vector<Variation> variations_of(const std::vector<Arguments>& seen, const MethodInfo& method,
                                     std::span<const int64_t> constants, Random& random) {
  const std::vector<std::string> parameters = parse_signature(method.descriptor).parameters;
  const size_t receivers = method.is_static ? 0 : 1;
  std::vector<Variation> all;
  for (size_t changed = 0; changed < receivers + parameters.size(); ++changed) {
    const Arguments& base = seen[random.below(seen.size())];
    std::vector<Value> known;
    known.reserve(seen.size());
    for (const Arguments& one : seen) known.push_back(one[changed]);
    Varier varier(method.freedom, landmarks_for(base, constants, random), random);
    std::vector<Value> others = varier.others_than(base[changed], known);
    if (changed >= receivers && parameters[changed - receivers].size() > 1) others.emplace_back();
    for (Value& other : others) {
      if (std::ranges::count(known, other) > 0) continue;
      known.push_back(other);
      all.push_back({changed, base});
      all.back().arguments[changed] = std::move(other);
    }
  }
  return all;
}

std::vector<Variation> edges_of(const Arguments& seen, const MethodInfo& method,
                                const std::function<bool(const Arguments&)>& is_usual) {
  std::vector<Variation> edges;
  for (size_t changed = 0; changed < seen.size() && method.freedom == Freedom::kAny; ++changed) {
    const std::string& type = seen[changed].type;
    if (type != "I" && type != "J") continue;
    const auto with = [&](int64_t bits) {
      Arguments arguments = seen;
      arguments[changed].bits = bits;
      return arguments;
    };
    const auto [lowest, highest] = range_of(type.front());
    for (int64_t outside : {lowest, highest}) {
      int64_t inside = seen[changed].bits;
      if (inside == outside || is_usual(with(outside))) continue;
      for (int64_t middle = std::midpoint(inside, outside); middle != inside;
           middle = std::midpoint(inside, outside)) {
        (is_usual(with(middle)) ? inside : outside) = middle;
      }
      edges.insert(edges.end(), {{changed, with(inside)}, {changed, with(outside)}});
    }
  }
  return edges;
}

}  // namespace deoptcheck
