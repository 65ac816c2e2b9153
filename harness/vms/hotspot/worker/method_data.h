#pragma once

#include "harness/vms/hotspot/worker/profile_layout.h"
#include "harness/worker/vm/profile.h"

namespace deoptcheck {

// Edits a MethodData whose records have been found. It writes counts, flags and nulls, and never a
// pointer: the class behind one may have been unloaded meanwhile.
class MethodData : public Profile {
 public:
  MethodData(uint64_t* words, const ProfileLayout& layout, const MethodInfo& method,
             const std::vector<ProfileRecord>& records);

  const std::vector<Bet>& bets() const override { return bets_; }
  void place(size_t bet) override;
  void restore() override;

 private:
  struct Write {
    size_t at;
    uint64_t value;
  };
  struct Rows {
    size_t at;
    std::map<uint64_t, uint64_t> counts;  // by class
  };

  void save(size_t at) { saved_.push_back({at, words_[at]}); }
  void bet_on_branch(const ProfileRecord& branch);
  void bet_on_switch(const ProfileRecord& choice);
  void bet_on_receivers(const ProfileRecord& site);
  void add_bet(const ProfileRecord& on, std::string claim, std::vector<Write> writes);

  uint64_t* words_;
  size_t first_row_;
  size_t rows_;
  std::vector<Write> saved_;
  std::vector<Rows> saved_rows_;
  std::vector<Bet> bets_;
  std::vector<std::vector<Write>> writes_;  // for each bet
};

}  // namespace deoptcheck
