#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace deoptcheck {

// A 128-bit hash of a stream of bytes. It guards against accidents, not against forgery.
class Hash {
 public:
  Hash();
  ~Hash();
  Hash(Hash&& other) noexcept;
  Hash& operator=(Hash&& other) noexcept;

  Hash& add(std::string_view bytes);
  std::string hex() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Of a file of any size. Throws InputError.
std::string digest_of_file(const std::string& path);

}  // namespace deoptcheck
