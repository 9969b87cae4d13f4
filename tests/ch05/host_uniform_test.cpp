#include "chapters/ch05/contract.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

// Each call has a new seed.
template <typename T>
void run_and_compare(Trial& trial, const Array<T>& out, std::size_t n, std::uint64_t offset) {
  const std::uint64_t seed = trial.random().next();
  trial.run([&](cudaStream_t stream) { workbook::host_uniform(out, n, seed, offset, stream); });
  const std::vector<T> actual = out.download();
  const Start right{seed, 0, offset, CURAND_RNG_PSEUDO_XORWOW};
  const auto finding =
      compare_sequence("out", actual, host_uniforms<T>(n, seed, offset), 0, "generators");
  for (const Mistake& mistake : likely_mistakes(right)) {
    const Start& start = mistake.start;
    if (finding && start.subsequence == 0 &&
        actual == host_uniforms<T>(n, start.seed, start.offset, start.type))
      fail(with_cause(*finding, right, mistake));
  }
  expect_none(finding);
  const Copies& copies = trial.activity().to_device;
  expect(n == 0 || copies.bytes < n * sizeof(T),
         {topic::cpu_work, "the values are copied from the host", copies.last});
}

template <typename T>
void check(std::size_t n, std::uint64_t offset) {
  Trial trial("n = {}{} and offset = {}", n, std::is_same_v<T, double> ? " doubles" : "", offset);
  run_and_compare(trial, trial.output<T>("out", n, n % 2), n, offset);
}

template <typename T>
void check_sample(const Shape& shape) {
  const std::size_t n = shape.sides[0];
  Sample sample("n = {}{} and offset = 0", n, std::is_same_v<T, double> ? " doubles" : "");
  T* out = sample.output<T>("out", n);
  sample.trial.run([&](cudaStream_t stream) { workbook::host_uniform(out, n, 1, 0, stream); });
  sample.expect_all_written(out);
}

}  // namespace

TEMPLATE_TEST_CASE("host_uniform gives the generator's values for the seed and the offset",
                   "[answers]", float, double) {
  for (const auto& [n, offset] :
       {std::pair{1ul, 0ul}, {5001ul, 7ul}, {64ul, (1ul << 32) + 5}, {0ul, 0ul}}) {
    check<TestType>(n, offset);
  }
}

TEST_CASE("host_uniform gives a million values", "[answers][large]") { check<float>(1'000'003, 0); }

// Making a generator is slow, so this tries no sizes in between.
TEMPLATE_TEST_CASE("host_uniform takes 2^30 values", "[answers][search]", float, double) {
  search({.sample = check_sample<TestType>, .limits = {{{1 << 30}}}});
}

TEST_CASE("host_uniform beats the CPU", "[speed]") {
  const std::size_t n = fitting(1 << 25, sizeof(float));
  Trial trial("n = {}", n);
  const Array<float> out = trial.output<float>("out", n);
  const auto timed_call = [&] {
    run_and_compare(trial, out, n, 0);
    return trial.seconds();
  };
  std::vector<float> values(n);
  expect_speed(timed_call, {{"one CPU core", [&] { fill_on_cpu(values, 1); }}},
               {1e-9 * static_cast<double>(n * sizeof(float)), "GB/s"});
}

TEMPLATE_TEST_CASE("host_uniform is right in ordinary cases", "[.ordinary]", float, double) {
  check<TestType>(5001, 8);
}

TEST_CASE("host_uniform is profiled", "[.profile]") {
  const std::size_t n = choose({{"size", 1 << 25, 1}})[0];
  profile_case({.bytes = static_cast<double>(n * sizeof(float))},
               [&] { check_sample<float>({{n}}); });
}

TEST_CASE("host_uniform runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"offset", 0, 0, UINT64_MAX}, {"double", 0, 0, 1}});
  (chosen[2] == 1 ? check<double> : check<float>)(chosen[0], chosen[1]);
}
