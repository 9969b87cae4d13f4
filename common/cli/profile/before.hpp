// An earlier profile, for --against.
#pragma once

#include "common/course/judge/profile/report.hpp"

namespace tool {

struct EarlierProfile {
  // Throws unless `profile --json` wrote the file, for this card.
  EarlierProfile(const Path& file, const profile::DeviceSpec& gpu);

  // Gives each call and launch its earlier figures, if it has any.
  void compare(Profile& report) const;

  std::string name;
  std::map<std::string, std::vector<EarlierLaunch>> launches;  // by case
};

}  // namespace tool
