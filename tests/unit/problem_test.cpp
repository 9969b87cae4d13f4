#include "common/grading/problem.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <set>

using namespace grading;

namespace {

std::vector<float> values_with(Pattern pattern, const Values<float>& values = {}) {
  Random random(1, "patterns");
  return generate(values, pattern, random, 1000);
}

std::size_t distinct(const std::vector<float>& values) {
  return std::set(values.begin(), values.end()).size();
}

float largest(const std::vector<float>& values) {
  return std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
}

}  // namespace

TEST_CASE("each pattern has the values that its name promises") {
  const std::vector<float> zeros = values_with(Pattern::zeros);
  for (const bool is_negative : {false, true})
    CHECK(std::ranges::count_if(
              zeros, [&](float x) { return x == 0 && std::signbit(x) == is_negative; }) > 100);
  CHECK(distinct(values_with(Pattern::constant)) == 1);
  CHECK(distinct(values_with(Pattern::short_period)) == 3);
  CHECK(distinct(values_with(Pattern::runs)) < 200);
  CHECK(std::ranges::is_sorted(values_with(Pattern::rising)));
  CHECK(std::ranges::min(values_with(Pattern::positive)) > 0);
  CHECK(std::ranges::max(values_with(Pattern::negative)) < 0);
  CHECK(largest(values_with(Pattern::tiny)) < 1e-27);
  CHECK(largest(values_with(Pattern::huge)) > 1e31);
  CHECK(largest(values_with(Pattern::huge, {.most_exponent = 5})) <= 3200);
  CHECK(std::ranges::count(values_with(Pattern::extremes, {.extremes = {-7, 7}}), -7) > 100);
  const std::vector<float> ties = values_with(Pattern::ties, {.landmarks = {3}});
  for (const float toward : {0, 3, 9})
    CHECK(std::ranges::count(ties, std::nextafter(3.0F, toward)) > 100);
}

TEST_CASE("a problem completes, limits and describes a shape") {
  const Problem problem{.parameters = {{.name = "rows", .multiple = 16},
                                       {"columns", 1, 100, {7}},
                                       setting("block_size", 1, 1024, {32}),
                                       variant("double", "arrays of double")},
                        .most_elements = 1000,
                        .unaligned = {"in", "out"}};
  CHECK(problem.completed({{17}}).sides == std::vector<std::size_t>{32, 7, 32, 0});
  CHECK(problem.allows(problem.completed({{16, 62}})));
  CHECK_FALSE(problem.allows(problem.completed({{16, 63}})));
  CHECK_FALSE(problem.allows(problem.completed({{16, 0}})));
  CHECK(problem.describe(problem.completed({{16}})) ==
        "rows = 16, columns = 7 and block_size = 32");
  CHECK(problem.describe({{16, 2, 64, 1}, {0, 1}, Pattern::tiny}) ==
        "rows = 16, columns = 2, block_size = 64, arrays of double, tiny values and array out "
        "starting 1 "
        "element past an aligned address");
}
