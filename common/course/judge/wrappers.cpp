#include "common/course/judge/wrappers.hpp"

#include <set>

#include "common/course/judge/tokens.hpp"

namespace tool {

bool is_in_wrapper(std::string_view source, int line) {
  constexpr int most_statements = 6;
  static const std::set<std::string_view> controls{"if",     "for",   "while",
                                                   "switch", "catch", "constexpr"};
  struct Scope {
    bool is_function;
    int first_line;
    int statements_before;
  };
  std::vector<Scope> scopes;
  std::vector<bool> lists;  // for each open parenthesis: whether it may hold parameters
  bool follows_parameters = false;
  int statements = 0;
  std::string_view previous;
  for (const Token& token : tokenize(source)) {
    if (token.text == "(") {
      lists.push_back(!controls.contains(previous));
    } else if (token.text == ")" && !lists.empty()) {
      follows_parameters = lists.back();
      lists.pop_back();
    } else if (token.text == ";") {
      ++statements;
      follows_parameters = false;
    } else if (token.text == "{") {
      scopes.push_back({follows_parameters, token.line, statements});
      follows_parameters = false;
    } else if (token.text == "}" && !scopes.empty()) {
      const Scope scope = scopes.back();
      scopes.pop_back();
      follows_parameters = false;
      if (scope.is_function && scope.first_line <= line && line <= token.line)
        return statements - scope.statements_before <= most_statements;
    }
    previous = token.text;
  }
  return false;
}

}  // namespace tool
