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

template <typename T>
struct Factors {
  Factors(Pattern pattern, Random& random, std::size_t n)
      : a(generate(dot_factor<T>(n, false, false), pattern, random, n)),
        b(generate(dot_factor<T>(n, true, false), pattern, random, n)) {}

  // In T's own precision, and in a random order.
  T shuffled_sum(Random& random) const {
    std::vector<T> terms(a.size());
    for (std::size_t i = 0; i < terms.size(); ++i) {
      terms[i] = a[i] * b[i];
      std::swap(terms[i], terms[random.below(i + 1)]);
    }
    return std::accumulate(terms.begin(), terms.end(), T{0});
  }

  bool accepts(T actual) const {
    Sum sum;
    for (std::size_t i = 0; i < a.size(); ++i) sum.add(a[i], b[i]);
    return within(actual, sum.expected<T>().value, sum.expected<T>().tolerance);
  }

  std::vector<T> a;
  std::vector<T> b;
};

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
    const Factors<TestType> factors(Pattern::ordinary, random,
                                    1 + random.below(1 << random.below(13)));
    const TestType sum = factors.shuffled_sum(random);
    const std::size_t lost = random.below(factors.a.size());
    REQUIRE(factors.accepts(sum));
    REQUIRE_FALSE(factors.accepts(sum - factors.a[lost] * factors.b[lost]));
  }
}

TEMPLATE_TEST_CASE("the tolerance takes any order of summing, and refuses zero and NaN", "", float,
                   double) {
  Random random(1, "rounded");
  for (const std::size_t n : {100, 5000, 1 << 16}) {
    const Factors<TestType> factors(Pattern::fractions, random, n);
    const TestType sum = factors.shuffled_sum(random);
    CHECK(factors.accepts(sum));
    for (const TestType wrong : std::vector<TestType>{0, NAN, INFINITY, sum * 1.001f})
      CHECK_FALSE(factors.accepts(wrong));
  }
}

TEMPLATE_TEST_CASE("no pattern of factors fails a plain sum", "", float, double) {
  Random random(1, "patterns");
  for (const Pattern pattern : patterns::factors) {
    for (const std::size_t n : {1, 5, 34, 1030}) {
      const Factors<TestType> factors(pattern, random, n);
      CAPTURE(words_for(pattern), n);
      CHECK(factors.accepts(factors.shuffled_sum(random)));
    }
  }
}

TEST_CASE("noisy times are neither a pass nor a failure") {
  CHECK(judge_pace({1, 1, 9}, {1, 1, 1}, 0.5) == Pace::fast_enough);
  CHECK(judge_pace({1, 9, 9}, {1, 1, 1}, 0.5) == Pace::unclear);
  CHECK(judge_pace({3, 3, 9}, {1, 1, 9}, 0.5) == Pace::too_slow);
}
