#include "common/course/classroom/intake/definitions.hpp"

#include <span>

#include "common/course/judge/tokens.hpp"

namespace classes {
namespace {

using Tokens = std::span<const tool::Token>;

// Not a report or a message that quotes some code.
bool is_all_code(const std::string& text, Tokens tokens) {
  const std::string start = sys::trimmed(text);
  const std::string_view last = tokens.size() < 2 ? "" : tokens[tokens.size() - 2].text;
  return (last == "}" || last == ";") &&
         (start.starts_with("#include") || start.starts_with("//") || start.starts_with("/*") ||
          start.starts_with("namespace"));
}

// Whether the tokens after a name are parameters and a body.
bool has_body(Tokens rest) {
  if (rest[0].text != "(") return false;
  std::size_t i = 1;
  for (int depth = 1; depth > 0 && i + 1 < rest.size(); ++i)
    depth += (rest[i].text == "(") - (rest[i].text == ")");
  while (rest[i].text == "noexcept" || rest[i].text == "try") ++i;
  return rest[i].text == "{";
}

Definitions find_definitions(Tokens tokens) {
  Definitions found;
  std::vector<bool> scopes;  // for each open brace, whether it is that of namespace workbook
  bool is_private = false;   // the present declaration
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    const auto follows = [&](std::string_view first, std::string_view second) {
      return i >= 2 && tokens[i - 2].text == first && tokens[i - 1].text == second;
    };
    if (word == "{") scopes.push_back(follows("namespace", "workbook"));
    if (word == "}" && !scopes.empty()) scopes.pop_back();
    if (word == "{" || word == "}" || word == ";") is_private = false;
    if (word == "static" || word == "__global__" || word == "__device__") is_private = true;
    if (is_private || scopes.size() > 1 || !has_body(tokens.subspan(i + 1))) continue;
    if (scopes.empty() ? follows("workbook", "::") : scopes[0]) found.functions.emplace(word);
    if (scopes.empty() && word == "main") found.has_main = true;
  }
  return found;
}

}  // namespace

Definitions definitions_in(const File& file) try {
  if (!may_hold_code(file.name)) return {};
  std::string text = file.text();
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  const std::vector<tool::Token> tokens = tool::tokenize(text);
  return is_source(file.name) || is_all_code(text, tokens) ? find_definitions(tokens)
                                                           : Definitions();
} catch (const Unreadable&) {
  return {};
}

}  // namespace classes
