#include "harness/vms/hotspot/worker/profile_layout.h"

#include <algorithm>

#include "harness/model/opcodes.h"

namespace deoptcheck {
namespace {

// What KnownProfile.exercise() leaves.
constexpr uint64_t kKnownCalls = 100;
constexpr uint64_t kKnownJumps = 37;
constexpr uint64_t kKnownFirstArm = 23;
constexpr uint64_t kKnownFirstReceiver = 41;
constexpr uint64_t kKnownNonNull = 11;
constexpr int kKnownFirstBci = 1;
constexpr int kKnownCodeBytes = 128;
enum KnownRecord { kIf, kSwitch, kGoto, kCall, kCast, kIfSame, kStaticCall, kKnownRecords };

// No count, offset or pointer of the known method looks like a header.
std::vector<size_t> known_headers(std::span<const uint64_t> words) {
  std::vector<size_t> headers;
  for (size_t at = 0; at + record::kNotTaken < words.size(); ++at) {
    const int bci = record::bci_of(words[at]);
    const int tag = record::tag_of(words[at]);
    if (words[at] >> 32 != 0 || tag == 0 || bci >= kKnownCodeBytes) continue;
    const bool is_next = headers.empty()
                             ? bci == kKnownFirstBci && words[at + record::kTaken] == kKnownJumps
                             : bci > record::bci_of(words[headers.back()]);
    if (!is_next) continue;
    headers.push_back(at);
    const bool is_last = headers.size() > kKnownRecords && tag == record::kBranchTag;
    if (is_last) return headers;
  }
  return {};
}

bool has_known_counts(const std::vector<std::span<const uint64_t>>& known,
                      const ProfileLayout& layout) {
  const auto holds = [&](KnownRecord which, size_t cell, uint64_t count) {
    return cell < known[which].size() && known[which][cell] == count;
  };
  const auto is = [&](KnownRecord which, int tag) {
    return record::tag_of(known[which][0]) == tag;
  };
  const size_t row = layout.first_row;
  return is(kIf, record::kBranchTag) && holds(kIf, record::kNotTaken, kKnownCalls - kKnownJumps) &&
         is(kSwitch, record::kSwitchTag) &&
         holds(kSwitch, record::kSwitchCells, known[kSwitch].size() - record::kFirstArm) &&
         holds(kSwitch, record::kFirstArm, kKnownCalls - kKnownFirstArm) &&
         holds(kSwitch, record::kFirstArm + 2, kKnownFirstArm) &&
         is(kCall, record::kVirtualCallTag) && holds(kCall, record::kOtherReceivers, 0) &&
         holds(kCall, row + 3, kKnownCalls - kKnownFirstReceiver) &&
         (known[kCall][0] & record::kNullSeen) == 0 && is(kCast, record::kTypeCheckTag) &&
         (known[kCast][0] & record::kNullSeen) != 0 && holds(kCast, row, known[kCall][row]) &&
         holds(kCast, row + 1, kKnownNonNull) && holds(kIfSame, record::kNotTaken, kKnownNonNull) &&
         is(kStaticCall, record::kCounterTag) && holds(kStaticCall, 1, kKnownCalls);
}

std::optional<size_t> size_of_record(const ProfileLayout& layout, int tag, size_t at,
                                     const WordReader& read) {
  constexpr uint64_t kMostCells = 1 << 17;
  const auto with_cells_told_at = [&](size_t cell) -> std::optional<size_t> {
    const uint64_t cells = read(at + cell).value_or(kMostCells);
    return cells < kMostCells ? std::optional(cell + 1 + cells) : std::nullopt;
  };
  if (tag == record::kSwitchTag) return with_cells_told_at(record::kSwitchCells);
  if (tag == record::kTypedCallTag) return with_cells_told_at(layout.sizes.at(record::kCounterTag));
  if (tag == record::kTypedVirtualCallTag)
    return with_cells_told_at(layout.sizes.at(record::kVirtualCallTag));
  const auto known = layout.sizes.find(tag);
  return known != layout.sizes.end() ? std::optional(known->second) : std::nullopt;
}

}  // namespace

std::optional<ProfileLayout> learn_layout(std::span<const uint64_t> known_profile) {
  const std::vector<size_t> headers = known_headers(known_profile);
  if (headers.empty()) return std::nullopt;
  ProfileLayout layout;
  layout.first_record = headers.front();
  std::vector<std::span<const uint64_t>> known;
  for (size_t i = 0; i + 1 < headers.size(); ++i) {
    known.push_back(known_profile.subspan(headers[i], headers[i + 1] - headers[i]));
    const size_t size = known.back().size();
    if (layout.sizes.try_emplace(record::tag_of(known.back()[0]), size).first->second != size)
      return std::nullopt;
  }
  layout.reference_branch_tag = record::tag_of(known[kIfSame][0]);
  const auto first_count = std::ranges::find(known[kCall], kKnownFirstReceiver);
  layout.first_row = first_count - known[kCall].begin() - 1;
  if (layout.first_row <= record::kOtherReceivers || !has_known_counts(known, layout))
    return std::nullopt;
  layout.rows = (known[kCast].size() - layout.first_row) / 2;
  return layout;
}

std::optional<std::vector<ProfileRecord>> find_records(const ProfileLayout& layout,
                                                       const MethodInfo& method,
                                                       const WordReader& read) {
  std::vector<ProfileRecord> records;
  size_t at = layout.first_record;
  uint64_t header = read(at).value_or(0);
  for (int instruction = 0; instruction < std::ssize(method.bcis); ++instruction) {
    const int opcode = method.opcodes.at(instruction);
    const int tag = record::tag_of(header);
    const bool is_here = tag != 0 && record::bci_of(header) == method.bcis[instruction];
    const bool is_branch = tag == record::kBranchTag || tag == layout.reference_branch_tag;
    if (is_conditional(opcode) != (is_here && is_branch) ||
        is_switch(opcode) != (is_here && tag == record::kSwitchTag)) {
      return std::nullopt;
    }
    if (!is_here) continue;
    const std::optional<size_t> size = size_of_record(layout, tag, at, read);
    // What follows the last record holds past traps, in records of other kinds.
    if (!size || !read(at + *size - 1)) {
      header = 0;
      continue;
    }
    records.push_back({at, instruction});
    at += *size;
    header = read(at).value_or(0);
  }
  return records;
}

}  // namespace deoptcheck
