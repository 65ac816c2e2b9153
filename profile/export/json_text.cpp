#include "profile/export/json_text.h"

#include <nlohmann/json.hpp>

#include "support/text.h"

namespace deoptcheck::profile {

std::string json_string(std::string_view text) {
  std::string quoted;
  for (const char letter : nlohmann::json(valid_utf8(text)).dump(-1, ' ', /*ensure_ascii=*/true)) {
    if (letter == '<') {
      quoted += "\\u003c";
    } else {
      quoted += letter;
    }
  }
  return quoted;
}

}  // namespace deoptcheck::profile
