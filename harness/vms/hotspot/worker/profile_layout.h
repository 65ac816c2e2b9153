#pragma once

// HotSpot keeps a method's profile in a MethodData: a header, and then one record for each branch,
// switch, call and type check, in the order of the bytecode. Newer JDKs export none of its offsets,
// so they are learnt from the profile of KnownProfile.java.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/model/manifest.h"

namespace deoptcheck {

// A record is a word of tag, flags, bci and past traps, and then its cells, a word each.
namespace record {

constexpr int kCounterTag = 2;
constexpr int kTypeCheckTag = 4;
constexpr int kVirtualCallTag = 5;
constexpr int kBranchTag = 7;
constexpr int kSwitchTag = 8;
// A counter or a virtual call, followed by a number of further cells.
constexpr int kTypedCallTag = 10;
constexpr int kTypedVirtualCallTag = 11;

constexpr uint64_t kNullSeen = uint64_t{1} << 8;
constexpr size_t kTaken = 1;
constexpr size_t kNotTaken = 3;
constexpr size_t kSwitchCells = 1;  // their number; from kFirstArm on, every other one is a count
constexpr size_t kFirstArm = 2;
constexpr size_t kOtherReceivers = 1;

constexpr int tag_of(uint64_t header) { return static_cast<int>(header & 0xFF); }
constexpr int bci_of(uint64_t header) { return static_cast<int>(header >> 16 & 0xFFFF); }

}  // namespace record

// All in words.
struct ProfileLayout {
  size_t first_record = 0;
  std::map<int, size_t> sizes;  // by tag, where it is fixed
  int reference_branch_tag = record::kBranchTag;
  size_t first_row = 0;  // each row is a receiver's class and its count
  size_t rows = 0;
};

// Nothing unless every count and flag of the known method is where this file takes it to be.
std::optional<ProfileLayout> learn_layout(std::span<const uint64_t> known_profile);

struct ProfileRecord {
  size_t at = 0;
  int instruction = 0;
};

// Reads a word of a MethodData. Nothing if there is no memory there.
using WordReader = std::function<std::optional<uint64_t>(size_t at)>;

// Nothing unless the records fit the method's instructions, and each branch and switch has one.
std::optional<std::vector<ProfileRecord>> find_records(const ProfileLayout& layout,
                                                       const MethodInfo& method,
                                                       const WordReader& read);

}  // namespace deoptcheck
