#include "chapters/ch05/contract.hpp"
#include "tests/ch05/sequences.hpp"

using namespace grading;
using namespace ch05;

namespace {

template <typename T>
void check_as(Case& c) {
  const std::size_t n = c["n"];
  const Start right{next_seed(c), 0, c["offset"], CURAND_RNG_PSEUDO_XORWOW};
  const auto out = c.output<T>("out", n);
  c.works_on(0);  // cuRAND's kernels are not simulated
  race_cpu_generator(c, n);
  c.call([&](cudaStream_t stream) {
    workbook::host_uniform(out, n, right.seed, right.offset, stream);
  });
  if (c.is_sample()) return c.expect_written(out);

  const std::vector<T> actual = c.download(out);
  if (const auto finding = compare_sequence(
          "out", actual, host_uniforms<T>(n, right.seed, right.offset), 0, "generators")) {
    for (const Mistake& mistake : likely_mistakes(right)) {
      const Start& start = mistake.start;
      if (start.subsequence == 0 &&
          actual == host_uniforms<T>(n, start.seed, start.offset, start.type))
        fail(with_cause(*finding, right, mistake));
    }
    fail(*finding);
  }
  const Copies& copies = c.trial().activity().to_device;
  expect(n == 0 || copies.bytes < n * sizeof(T),
         {topic::cpu_work, "the values are copied from the host", copies.last});
}

// Making a generator is slow, so there are few cases.
const Tests tests(
    {.parameters = {{.name = "n", .edges = {1, 0}},
                    setting("offset", 0, UINT64_MAX, {0}),
                    variant("double", "an array of double")},
     .check = [](Case& c) { c["double"] == 1 ? check_as<double>(c) : check_as<float>(c); },
     .unaligned = {"out"},
     .small = {{{5001, 7}, {1}}, {{64, (1UL << 32) + 5}}, {{2, 3}, {}, Pattern::zeros}},
     .large = {{{1'000'003, 0, 0}}},
     .varied = {},
     .limits = {{{1 << 30}}},
     .ordinary = {{{5001, 8}}},
     .timed = {{{1 << 25, 0, 0}}},
     .rival_speeds = {{"one CPU core", {1.96}}},
     .is_searched = false,
     .is_shrunk = false});

}  // namespace
