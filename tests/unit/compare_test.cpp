#include "common/grading/compare.hpp"

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>
#include <numeric>

#include "common/grading/speed.hpp"
#include "common/grading/sums.hpp"

using namespace grading;

namespace {

// In T's own precision, and in a random order.
template <typename T>
T shuffled_sum(const Factors<T>& factors, Random& random) {
  std::vector<T> terms(factors.a.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[i] = factors.a[i] * factors.b[i];
    std::swap(terms[i], terms[random.below(i + 1)]);
  }
  return std::accumulate(terms.begin(), terms.end(), T{0});
}

template <typename T>
bool accepted(T sum, const Factors<T>& factors, double tolerance) {
  return !compare_sum<T>("sum", sum, factors.a, factors.b, tolerance);
}

}  // namespace

TEMPLATE_TEST_CASE("one wrong bit or one NaN anywhere fails a comparison", "", float, double) {
  Random random(1, "compare");
  for (int round = 0; round < 300; ++round) {
    const auto expected = random_values<TestType>(random, 1 + random.below(50));
    auto actual = expected;
    REQUIRE_FALSE(compare("out", actual, expected));
    TestType& victim = actual[random.below(actual.size())];
    victim = std::nextafter(victim, TestType{1000});
    REQUIRE(compare("out", actual, expected));
    victim = NAN;
    REQUIRE(compare("out", actual, expected, 1e30));
  }
}

TEST_CASE("a comparison says which part is unwritten") {
  const std::vector<float> expected{1, 2, 3};
  const auto topic_without = [&](std::size_t first, std::size_t count) {
    std::vector<float> actual = expected;
    std::memset(&actual[first], garbage_byte<float>, count * sizeof(float));
    return compare("out", actual, expected).value_or(Finding{}).topic;
  };
  CHECK(topic_without(0, 3) == "nothing-written");
  CHECK(topic_without(1, 2) == "tail-unwritten");
  CHECK(topic_without(1, 1) == "unwritten");
}

TEST_CASE("a comparison of an array's end counts from the array's start") {
  const std::vector<float> expected{1, 2, 3};
  const auto text_for = [&](const std::vector<float>& actual) {
    return compare("out", actual, expected, 0, UINT32_MAX).value_or(Finding{}).text;
  };
  std::vector<float> garbage(3);
  std::memset(garbage.data(), garbage_byte<float>, 3 * sizeof(float));
  CHECK(text_for(garbage) == "out[4294967295] to out[4294967297] are never written");
  CHECK(text_for({1, 5, 6}) ==
        "out[4294967296] is 5, but should be 2 (2 of the last 3 elements are wrong)");
}

TEMPLATE_TEST_CASE("exact factors give one sum in any order, and miss any term", "", float,
                   double) {
  Random random(1, "exact");
  for (int round = 0; round < 200; ++round) {
    const auto factors = exact_factors<TestType>(random, 1 + random.below(1 << random.below(13)));
    const TestType sum = shuffled_sum(factors, random);
    const std::size_t lost = random.below(factors.a.size());
    REQUIRE(accepted(sum, factors, 0));
    REQUIRE_FALSE(accepted(sum - factors.a[lost] * factors.b[lost], factors, 0));
  }
}

TEMPLATE_TEST_CASE("the tolerance takes any order of summing, and refuses zero and NaN", "", float,
                   double) {
  Random random(1, "rounded");
  for (const std::size_t n : {100, 5000, 1 << 16}) {
    const auto factors = rounded_factors<TestType>(random, n);
    const TestType sum = shuffled_sum(factors, random);
    CHECK(accepted(sum, factors, sum_tolerance<TestType>));
    for (const TestType wrong : std::vector<TestType>{0, NAN, INFINITY, sum * 1.001f}) {
      CHECK_FALSE(accepted(wrong, factors, sum_tolerance<TestType>));
    }
  }
}

TEST_CASE("cancelling factors show the order of the additions") {
  Random random(1, "cancelling");
  const auto factors = cancelling_factors<float>(random, 1000);
  const float sum = shuffled_sum(factors, random);
  CHECK(sum != shuffled_sum(factors, random));
  CHECK(accepted(sum, factors, sum_tolerance<float>));
}

TEST_CASE("noisy times are neither a pass nor a failure") {
  CHECK(judge_pace({1, 1, 9}, {1, 1, 1}, 0.5) == Pace::fast_enough);
  CHECK(judge_pace({1, 9, 9}, {1, 1, 1}, 0.5) == Pace::unclear);
  CHECK(judge_pace({3, 3, 9}, {1, 1, 9}, 0.5) == Pace::too_slow);
}
