// The kinds of check, and the topics of their failures.
//
// Each converts to its spelling, which is what the JSON, the lessons and a test's tags use. So a
// chapter may also have topics of its own, as plain strings.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

struct Spelling : std::string_view {
  constexpr explicit Spelling(const char* text) : std::string_view(text) {}
  const char* c_str() const { return data(); }  // NOLINT(bugprone-suspicious-stringview-data-usage)
  operator std::string() const { return {data(), size()}; }
};

struct CheckKind : Spelling {
  using Spelling::Spelling;
};

namespace kind {
inline constexpr CheckKind build("build");
inline constexpr CheckKind answers("answers");
inline constexpr CheckKind hazards("hazards");
inline constexpr CheckKind technique("technique");
inline constexpr CheckKind speed("speed");
// No check, but something that may explain the failure of one.
inline constexpr CheckKind suspicion("suspicion");
}  // namespace kind

struct Topic : Spelling {
  const char* advice = "";
  bool is_cause = false;
};

namespace topic {

#define CAUSE(name, spelling, advice) inline constexpr Topic name{Spelling(spelling), advice, true};
#define SYMPTOM(name, spelling) inline constexpr Topic name{Spelling(spelling)};
#include "common/topics/table.hpp"
#undef CAUSE
#undef SYMPTOM

#define CAUSE(name, spelling, advice) name,
#define SYMPTOM(name, spelling) name,
inline constexpr Topic all[] = {
#include "common/topics/table.hpp"
};
#undef CAUSE
#undef SYMPTOM

}  // namespace topic

// Whether the topic says that no cause is known.
inline bool is_symptom(std::string_view spelling) {
  const auto* found = std::find(std::begin(topic::all), std::end(topic::all), spelling);
  return found != std::end(topic::all) && !found->is_cause;
}

inline const char* advice_on(std::string_view spelling) {
  const auto* found = std::find(std::begin(topic::all), std::end(topic::all), spelling);
  return found == std::end(topic::all) ? "" : found->advice;
}
