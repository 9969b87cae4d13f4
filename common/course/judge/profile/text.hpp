// A profile in words.
#pragma once

#include "common/course/judge/profile/metrics.hpp"

namespace tool {

std::string profile_text(const Catalog& catalog, const Profile& report);

// Two lines for a grade, about the call that is furthest from what the card could do. May be empty.
std::string profile_summary(const Profile& report);

// What the text and the page both say.
std::string heading_of(const Profile& report);
std::string time_of(const Profile& report, const LaunchGroup& group);
std::string total_of(const Profile& report, const ProfiledCall& call);
std::string gain_of(const profile::Advice& advice);

}  // namespace tool
