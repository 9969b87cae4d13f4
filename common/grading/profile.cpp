#include "common/grading/profile.hpp"

#include <catch2/catch_test_macros.hpp>
#include <optional>

namespace grading {
namespace {

struct HasBeenCalled {};

std::optional<profile::Minimum> present_minimum;
std::vector<profile::Bar> present_bars;

}  // namespace

void profile_case(const profile::Minimum& minimum, const std::function<void()>& sample,
                  const std::vector<profile::Bar>& bars) {
  present_bars = bars;
  present_minimum = minimum;
  try {
    sample();
  } catch (const HasBeenCalled&) {
    SUCCEED();
  }
  present_minimum.reset();
  present_bars.clear();
}

void begin_profiled_call(const std::string& description) {
  profile::begin_call(description, present_minimum.value_or(profile::Minimum()), present_bars);
}

void end_profiled_call() {
  profile::end_call();
  if (present_minimum) throw HasBeenCalled();
}

}  // namespace grading
