#include "chapters/ch03/contract.hpp"
#include "common/grading/sums.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

const Dot<float> dot = workbook::repeatable_dot;

void sample_twice(const Shape& shape) {
  const std::size_t n = shape.sides[0];
  Sample sample("n = {} (fractions)", n);
  const auto period = cancelling_factors<float>(sample.trial.random(), 1021);
  const float* a = sample.input("a", n, period.a);
  const float* b = sample.input("b", n, period.b);
  const Array<float> result = sample.trial.output<float>("result", 1);
  void* scratch = sample.trial.scratch(workbook::scratch_bytes);
  std::array<float, 2> sums{};
  for (float& sum : sums) {
    sample.trial.run([&](cudaStream_t stream) { dot(a, b, result, n, scratch, stream); });
    if (!Sample::is_whole()) return;
    sum = result.download()[0];
  }
  expect(sums[0] == sums[1],
         {topic::not_repeatable,
          fmt::format("the first call gives {}, and call 2 gives {}", sums[0], sums[1])});
}

}  // namespace

TEST_CASE("repeatable_dot counts every product once, at any alignment", "[answers]") {
  check_small_sizes(dot);
}

TEST_CASE("repeatable_dot gives the same bits, whatever order blocks and warps run in",
          "[answers]") {
  for (const std::size_t n : {1000, 9001, 40'000}) check_repeatable(dot, {n});
}

TEST_CASE("repeatable_dot can be captured in a graph", "[answers][graph]") {
  check_dot(dot, {5003});
}

TEST_CASE("repeatable_dot sums a million products", "[answers][large]") {
  check_dot(dot, {1'000'003});
}

TEST_CASE("repeatable_dot is right and repeatable on every path, up to 2^30 products",
          "[answers][search]") {
  Search plan = search_of(dot);
  plan.is_capturable = true;
  plan.whole = [](const Shape& shape) {
    check_dot(dot, case_of(shape));
    check_repeatable(dot, case_of(shape));
  };
  search(plan);
  // The blocks of a capped grid go round more than once.
  search({.sample = sample_twice, .large = {{{(1 << 23) + 5}}}});
}

TEST_CASE("repeatable_dot sums millions of products, repeatably", "[answers][gpu]") {
  check_sizes_for_gpu(dot);
  check_repeatable(dot, {(1 << 22) + 1});
}

TEST_CASE("repeatable_dot reaches half the speed of cuBLAS", "[speed]") {
  check_speed(dot, "", Bar::cpu_and_library);
}

TEST_CASE("repeatable_dot is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 70'001}) {
    check_dot(dot, {n});
    check_repeatable(dot, {n});
  }
}

TEST_CASE("repeatable_dot is profiled", "[.profile]") {
  profile_dot(dot, {choose({{"size", timed_bytes / sizeof(float), 1}})[0]});
}

TEST_CASE("repeatable_dot runs a chosen case", "[.run]") {
  check_repeatable(dot, {choose({{"size", 1000}})[0]});
}
