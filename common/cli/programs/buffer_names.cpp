#include "common/cli/programs/buffer_names.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include "common/course/judge/tokens.hpp"

namespace tool {
namespace {

// The names in "a(n), b(n);".
void add_declared(std::string_view code, std::size_t at,
                  std::map<std::size_t, std::string>& names) {
  int depth = 0;
  bool is_name = true;
  for (const Token& token : tokenize(code.substr(at))) {
    if (is_name) names[token.text.data() - code.data()] = token.text;
    if (token.text == "(" || token.text == "{" || token.text == "[") ++depth;
    if (token.text == ")" || token.text == "}" || token.text == "]") --depth;
    if (depth < 0 || token.text == ";") return;
    is_name = depth == 0 && token.text == ",";
  }
}

// One for each allocation in a line of code, in order; empty for one that has no variable.
std::vector<std::string> variables_in(const std::string& line) {
  static const std::regex by_call(
      R"(\bcuda\w*[Aa]lloc\w*\s*(?:<[^>]*>)?\(\s*(?:(?:\([^()]*\*\s*\)|\w+_cast<[^>]*>\s*\()?[\s(]*&[\s(]*([\w.\[\]>-]+))?)");
  static const std::regex by_type(R"((?:vector|Buffer)\s*<[^;]*?>\s+(\w+)\s*[({=])");
  const std::string code = line.substr(0, line.find("//"));
  std::map<std::size_t, std::string> by_column;
  for (std::sregex_iterator call(code.begin(), code.end(), by_call), end; call != end; ++call)
    by_column[call->position()] = call->str(1);
  for (std::sregex_iterator type(code.begin(), code.end(), by_type), end; type != end; ++type)
    add_declared(code, type->position(1), by_column);
  std::vector<std::string> names;
  names.reserve(by_column.size());
  for (const auto& [column, name] : by_column) names.push_back(name);
  return names;
}

bool is_same_call(const sim::CallStack& a, const sim::CallStack& b) {
  using Calls = sim::CallStack::HostCalls;
  return std::ranges::equal(a.host, b.host, {}, &Calls::addresses, &Calls::addresses);
}

}  // namespace

// An address gives a line and no column. But the calls of one line run from left to right, so if
// each of them has allocated, their order in time says which is which.
std::string variable_of(const sim::CallStack& allocation, const std::vector<sim::Event>& events,
                        const Path& executable, const Locator& locator) {
  const std::vector<Location> place = users_calls(executable, allocation, locator);
  if (place.empty()) return "";
  const std::vector<std::string> names = variables_in(place[0].code);
  if (names.size() < 2) return names.empty() ? "" : names[0];
  std::size_t calls = 0;
  std::size_t own = names.size();
  for (const sim::Event& event : events) {
    if (event.type != sim::EventType::ran ||
        users_calls(executable, event.places.at(0), locator) != place)
      continue;
    if (is_same_call(event.places[0], allocation)) own = calls;
    ++calls;
  }
  return calls == names.size() && own < calls ? names[own] : "";
}

}  // namespace tool
