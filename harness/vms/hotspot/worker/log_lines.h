#pragma once

// HotSpot's logs hold one XML tag a line, among plain text. They are no well-formed documents while
// the VM runs, so no XML library reads them.

#include <functional>
#include <string>
#include <string_view>

namespace deoptcheck {

// Cuts a log that comes in pieces of any size into its tags.
class LogLines {
 public:
  void feed(std::string_view piece, const std::function<void(std::string_view tag)>& take);

 private:
  std::string partial_line_;
};

// `key` is the name with the blank before it and the ='  after it.
std::string_view attribute(std::string_view tag, std::string_view key);
// -1 if there is none.
int number_attribute(std::string_view tag, std::string_view key);
// The VM writes XML's entities, and in method names \uXXXX for letters outside ASCII.
std::string unescape_log_text(std::string_view text);
// "a/B f (I)V" becomes "a.B.f(I)V".
std::string method_in_tag(std::string_view tag);

}  // namespace deoptcheck
