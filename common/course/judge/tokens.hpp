// Splits preprocessed C++ into tokens.
#pragma once

#include <string_view>
#include <vector>

namespace tool {

struct Token {
  std::string_view text;
  std::string_view file;  // as the latest line marker spells it
  int line = 1;
};

// The last token has no text.
std::vector<Token> tokenize(std::string_view source);

}  // namespace tool
