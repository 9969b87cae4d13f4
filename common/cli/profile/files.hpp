// A profile for a program, and for a browser.
#pragma once

#include "common/course/judge/profile/text.hpp"

namespace tool {

std::string profile_json(const Catalog& catalog, const Profile& report);
std::string profile_page(const Catalog& catalog, const Profile& report);

}  // namespace tool
