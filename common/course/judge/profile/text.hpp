// A profile in words.
#pragma once

#include "common/course/judge/profile/metrics.hpp"

namespace tool {

std::string profile_text(const Catalog& catalog, const Profile& report);

// For a grade: each call beside its bar, and what limits the slowest. May be empty.
std::string profile_summary(const Profile& report);

// What the text and the page both say.
// Who waits for whom in a block. Empty unless it has bulk copies or wgmma.
std::string timeline_text(const Analysis& analysis);
std::string heading_of(const Profile& report);
std::string time_of(const Profile& report, const LaunchGroup& group);
std::string total_of(const Profile& report, const ProfiledCall& call);
std::string change_in(const Profile& report, const ProfiledLaunch& launch);  // may be empty
std::string gain_of(const profile::Advice& advice);

}  // namespace tool
