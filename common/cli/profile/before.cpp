#include "common/cli/profile/before.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace tool {

EarlierProfile::EarlierProfile(const Path& file, const profile::DeviceSpec& gpu) try : name(file) {
  const auto json = nlohmann::json::parse(sys::read_file(file));
  if (json.at("format") != 1)
    throw std::runtime_error(fmt::format("{} is from a newer version of the workbook", name));
  if (const std::string card = json.at("card"); card != gpu.name) {
    throw std::runtime_error(fmt::format(
        "{0} has estimates for the {1}, not the {2}: add --card '{1}'", name, card, gpu.name));
  }
  for (const auto& launch : json.at("launches")) {
    const auto& seconds = launch.at("estimated_seconds");
    launches[launch.value("case", "")].push_back(
        {launch.at("kernel"), seconds.is_null() ? 0 : seconds.get<double>(),
         seconds.is_null() ? "" : launch.at("limit").get<std::string>(),
         launch.value("metrics", std::map<std::string, double>())});
  }
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(
      fmt::format("{} is not a profile that --json wrote ({})", file.string(), error.what()));
}

void EarlierProfile::compare(Profile& report) const {
  report.compared_with = name;
  for (ProfiledCall& call : report.calls) {
    if (!launches.contains(call.description)) continue;
    std::vector<EarlierLaunch> left = launches.at(call.description);
    for (const EarlierLaunch& launch : left) call.earlier_seconds += launch.seconds;
    std::vector<ProfiledLaunch*> unmatched;
    for (ProfiledLaunch& launch : call.launches) {
      const auto same = std::ranges::find(left, launch.operation.name, &EarlierLaunch::kernel);
      if (same == left.end()) {
        unmatched.push_back(&launch);
      } else {
        launch.earlier = *same;
        left.erase(same);
      }
    }
    // As many are new as have gone, so they are taken to have been renamed.
    for (std::size_t i = 0; unmatched.size() == left.size() && i < left.size(); ++i)
      unmatched[i]->earlier = left[i];
  }
}

}  // namespace tool
