// How an estimate stands beside what the card could do, and beside a speed check's bar.
#pragma once

#include "common/course/judge/profile/report.hpp"

namespace tool {

enum class Outlook { likely_to_miss, too_near, unknown, likely_to_meet };  // the worst first

// "likely-to-meet", and so on.
std::string name_of(Outlook outlook);

Outlook outlook_for(const Profile& report, const ProfiledCall& call, const profile::Bar& bar);

// A sentence on the call's hardest bar. Empty if it has none.
std::string bar_text(const Profile& report, const ProfiledCall& call);

// 0 if the call's minimum is unknown, or if some of its time is.
double share_of_card(const Profile& report, const ProfiledCall& call);

bool has_kind(const ProfiledCall& call, profile::OperationRecord::Kind kind);

}  // namespace tool
