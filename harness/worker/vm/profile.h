#pragma once

#include <string>
#include <vector>

namespace deoptcheck {

// An untruth that a profile can be made to tell. A compiler that believes it plants a trap.
struct Bet {
  int instruction = 0;
  std::string claim;  // as in "the jump is never taken"

  bool operator==(const Bet&) const = default;
};

// What the VM has counted in one method, as it was when this object was made.
class Profile {
 public:
  virtual ~Profile() = default;

  virtual const std::vector<Bet>& bets() const = 0;
  virtual void place(size_t bet) = 0;
  // Undoes the bet, and what calls and traps have taught the VM since. A receiver that a bet has
  // dropped comes back only when the interpreter meets it again.
  virtual void restore() = 0;
};

}  // namespace deoptcheck
