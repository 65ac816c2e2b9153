#include "harness/vms/hotspot/worker/method_data.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/opcodes.h"

namespace deoptcheck {
namespace {

// C2 does not trust a count below 40, and takes one above 2^31 for an overflow.
uint64_t believable(uint64_t count) { return std::clamp<uint64_t>(count, 1000, 1 << 30); }

}  // namespace

MethodData::MethodData(uint64_t* words, const ProfileLayout& layout, const MethodInfo& method,
                       const std::vector<ProfileRecord>& records)
    : words_(words), first_row_(layout.first_row), rows_(layout.rows) {
  for (const ProfileRecord& one : records) {
    save(one.at);
    const int opcode = method.opcodes.at(one.instruction);
    const int tag = record::tag_of(words_[one.at]);
    if (is_conditional(opcode)) {
      bet_on_branch(one);
    } else if (is_switch(opcode)) {
      bet_on_switch(one);
    } else if (is_type_check(opcode) ? tag == record::kTypeCheckTag
                                     : is_virtual_call(opcode) && tag == record::kVirtualCallTag) {
      bet_on_receivers(one);
    }
    if (is_type_check(opcode) && (words_[one.at] & record::kNullSeen) != 0) {
      add_bet(one, "the object is never null", {{one.at, words_[one.at] & ~record::kNullSeen}});
    }
  }
}

void MethodData::bet_on_branch(const ProfileRecord& branch) {
  const size_t taken = branch.at + record::kTaken;
  const size_t not_taken = branch.at + record::kNotTaken;
  save(taken);
  save(not_taken);
  const uint64_t visits = believable(words_[taken] + words_[not_taken]);
  if (words_[taken] != 0)
    add_bet(branch, "the jump is never taken", {{taken, 0}, {not_taken, visits}});
  if (words_[not_taken] != 0)
    add_bet(branch, "the jump is always taken", {{not_taken, 0}, {taken, visits}});
}

void MethodData::bet_on_switch(const ProfileRecord& choice) {
  const size_t first = choice.at + record::kFirstArm;
  const size_t arms = words_[choice.at + record::kSwitchCells] / 2;
  for (size_t arm = 0; arm < arms; ++arm) {
    const size_t count = first + 2 * arm;
    save(count);
    if (words_[count] == 0 || arms == 1) continue;
    const size_t other = first + 2 * ((arm + 1) % arms);
    add_bet(choice,
            arm == 0 ? "the switch never takes its default"
                     : fmt::format("the switch never takes its arm {}", arm),
            {{count, 0}, {other, believable(words_[other])}});
  }
}

void MethodData::bet_on_receivers(const ProfileRecord& site) {
  const size_t others = site.at + record::kOtherReceivers;
  const size_t first = site.at + first_row_;
  save(others);
  Rows& saved = saved_rows_.emplace_back(Rows{first, {}});
  for (size_t row = first; row < first + 2 * rows_; row += 2) {
    if (words_[row] != 0) saved.counts[words_[row]] = words_[row + 1];
  }
  const size_t known = saved.counts.size();
  if (known < 2) return;
  if (words_[others] != 0) add_bet(site, "only the first receivers occur", {{others, 0}});
  for (size_t kept = 0; kept < known; ++kept) {
    std::vector<Write> writes = {{others, 0}};
    for (size_t row = 0; row < rows_; ++row) {
      if (row != kept)
        writes.insert(writes.end(), {{first + 2 * row, 0}, {first + 2 * row + 1, 0}});
    }
    add_bet(site, fmt::format("only receiver {} occurs", kept + 1), std::move(writes));
  }
}

void MethodData::add_bet(const ProfileRecord& on, std::string claim, std::vector<Write> writes) {
  bets_.push_back({on.instruction, std::move(claim)});
  writes_.push_back(std::move(writes));
}

void MethodData::place(size_t bet) {
  for (const Write& write : writes_.at(bet)) words_[write.at] = write.value;
}

void MethodData::restore() {
  for (const Write& write : saved_) words_[write.at] = write.value;
  for (const Rows& saved : saved_rows_) {
    for (size_t row = saved.at; row < saved.at + 2 * rows_; row += 2) {
      const auto known = saved.counts.find(words_[row]);
      if (known == saved.counts.end()) words_[row] = 0;
      words_[row + 1] = known != saved.counts.end() ? known->second : 0;
    }
  }
}

}  // namespace deoptcheck
