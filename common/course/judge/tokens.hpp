// Splits preprocessed C++ into tokens.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace tool {

struct Token {
  std::string_view text;
  std::string_view file;  // as the latest line marker spells it
  int line = 1;
};

// By default, of every file. The last token has no text.
std::vector<Token> tokenize(std::string_view source,
                            const std::function<bool(std::string_view file)>& is_wanted = {});

}  // namespace tool
