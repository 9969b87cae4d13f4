#include "common/grading/options.hpp"

#include <fmt/format.h>

#include "common/grading/report.hpp"

namespace grading {
Options& options() {
  static Options instance;
  return instance;
}

std::vector<std::size_t> choose(const std::vector<Choice>& choices) {
  auto given = options().chosen;
  std::vector<std::size_t> values;
  std::string offer;
  for (const auto& [name, usual, least, most, alias] : choices) {
    auto entry = given.extract(name);
    if (entry.empty()) entry = given.extract(name == "size" && alias.empty() ? "n" : alias);
    const std::uint64_t value = entry.empty() ? usual : entry.mapped();
    if (value < least || value > most) {
      give_up(fmt::format("{} must be from {} to {}", name, least, most));
    }
    values.push_back(value);
    offer += fmt::format(" {}={}", name, usual);
  }
  if (!given.empty()) {
    give_up(
        fmt::format("there is no setting '{}'; this exercise has{}", given.begin()->first, offer));
  }
  return values;
}

}  // namespace grading
