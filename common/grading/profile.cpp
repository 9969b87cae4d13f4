#include "common/grading/profile.hpp"

#include <catch2/catch_test_macros.hpp>
#include <optional>

namespace grading {
namespace {

struct HasBeenCalled {};

std::optional<profile::Minimum> present_minimum;

}  // namespace

void profile_case(const profile::Minimum& minimum, const std::function<void()>& sample) {
  present_minimum = minimum;
  try {
    sample();
  } catch (const HasBeenCalled&) {
    SUCCEED();
  }
  present_minimum.reset();
}

void begin_profiled_call(const std::string& description) {
  profile::begin_call(description, present_minimum.value_or(profile::Minimum()));
}

void end_profiled_call() {
  profile::end_call();
  if (present_minimum) throw HasBeenCalled();
}

}  // namespace grading
