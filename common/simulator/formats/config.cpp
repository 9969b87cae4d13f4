// The variable holds a line for each value, such as "seed=7". A list repeats its name. This is not
// JSON, because a path need not be UTF-8.
#include "common/simulator/include/config.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "common/support/files.hpp"

namespace sim {
namespace {

constexpr const char* variable = "WORKBOOK_SIMULATOR";

void for_each_field(auto& config, const auto& visit) {
  visit("seed", config.seed);
  visit("architecture", config.architecture);
  visit("large_card", config.large_card);
  visit("card", config.card);
  visit("check", config.checks);
  visit("card_follows_code", config.card_follows_code);
  visit("runs_unoptimised", config.runs_unoptimised);
  visit("run_ptx", config.run_ptx);
  visit("debug_ptx", config.debug_ptx);
  visit("records_coverage", config.records_coverage);
  visit("report_file", config.report_file);
  visit("report_folder", config.report_folder);
  visit("reporter", config.reporter);
  visit("profile_folder", config.profile.folder);
  visit("profile_card", config.profile.card);
  visit("profile_most_instructions", config.profile.most_instructions);
}

template <typename T>
constexpr bool is_list =
    std::is_same_v<T, std::vector<Checker>> || std::is_same_v<T, std::vector<std::string>>;

template <typename T>
std::string lines_for(const char* name, const T& value) {
  if constexpr (is_list<T>) {
    std::string lines;
    for (const auto& element : value) lines += lines_for(name, element);
    return lines;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return fmt::format("{}={}\n", name, value);
  } else {
    return fmt::format("{}={}\n", name, static_cast<std::uint64_t>(value));
  }
}

template <typename T>
void read_into(T& value, const std::string& text) {
  if constexpr (is_list<T>) {
    read_into(value.emplace_back(), text);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = text;
  } else {
    value = static_cast<T>(std::stoull(text));
  }
}

}  // namespace

Config Config::from_environment() {
  const char* text = std::getenv(variable);
  if (text == nullptr) return {};
  Config config{.checks = {}};
  for (const std::string& line : sys::split(text, '\n')) {
    const std::size_t equals = line.find('=');
    bool is_known = false;
    for_each_field(config, [&](const char* name, auto& value) {
      if (equals == std::string::npos || line.substr(0, equals) != name) return;
      read_into(value, line.substr(equals + 1));
      is_known = true;
    });
    if (!is_known) throw std::runtime_error(fmt::format("{} has no setting '{}'", variable, line));
  }
  if (!config.report_folder.empty()) {
    config.report_file =
        fmt::format("{}/{:020}-{}.events", config.report_folder,
                    std::chrono::steady_clock::now().time_since_epoch().count(), getpid());
  }
  return config;
}

std::string Config::environment_entry() const {
  std::string entry = fmt::format("{}=", variable);
  for_each_field(*this,
                 [&](const char* name, const auto& value) { entry += lines_for(name, value); });
  return entry;
}

}  // namespace sim
