#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

void check(Case& c) {
  if (c["grid_size"] * c["block_size"] > UINT32_MAX)
    suspect({topic::past_32_bits, "the number of threads does not fit in 32 bits"});
  const auto add = [&](auto a, auto b, auto out, std::size_t n, cudaStream_t stream) {
    workbook::grid_stride_add(a, b, out, n, c.integer("grid_size"), c.integer("block_size"),
                              stream);
  };
  c["double"] == 1 ? check_addition<double>(c, add) : check_addition<float>(c, add);
}

void technique(const Problem& problem) {
  for (const std::size_t is_double : {0, 1}) {
    // The second grid is larger than the work, and must not be trimmed to fit.
    for (const auto& [n, blocks, block_size] : {std::array{8192U, 2U, 64U}, {512U, 7U, 128U}}) {
      const Activity activity = problem.run({{n, blocks, block_size, is_double}});
      const Launch& launch = main_launch(activity);
      expect_one_launch(activity);
      expect_block_size(activity, block_size);
      expect_technique(launch.blocks == blocks,
                       {topic::launch_shape, fmt::format("the launch has {} blocks", launch.blocks),
                        launch.where});
      expect_at_most(times_stored(activity, "out", n * (sizeof(float) << is_double)), 1,
                     topic::repeated_work, "each element is written {:.3g} times on average");
      for (const char* buffer : {"a", "b", "out"}) expect_coalesced(activity, buffer);
      if (n == 8192) note_cost(activity);
    }
  }
}

// With so many threads, each loop is short enough to be followed to its end. The last elements fall
// to the first block or the last.
constexpr std::size_t past_32_bits = (std::size_t{1} << 32) + 1000;

const Tests tests({.parameters = {{.name = "n", .most = 2 * past_32_bits, .most_searched = 1 << 30},
                                  setting("grid_size", 1, INT32_MAX, {1, 3}, 100),
                                  setting("block_size", 1, 1024, {32, 1, 50}, 128),
                                  variant("double", "arrays of double")},
                   .check = check,
                   .unaligned = {"a", "b", "out"},
                   .patterns = patterns::reals,
                   .small = {{{1, 2, 1024}}, {{1025, 2, 1024}}, {{4099, 2, 1024}}},
                   .large = {{{1'000'003, 40, 256, 0}}},
                   .varied = {{{5, 2, 32}}, {{100, 2, 32}}},
                   .limits = {{{(1 << 30) - 1}},
                              {{1 << 30}},
                              {{1000, 1 << 22, 1024, 0}},
                              {{past_32_bits, 1 << 20, 1024, 0}},
                              {{past_32_bits, (1 << 22) + 1, 1024, 0}}},
                   .ordinary = {{{1000, 8}}, {{70'001, 8}}},
                   .timed = {{{timed_size, 2048, 256, 0}}},
                   .rival_speeds = {{"one CPU core", {9.72}}},
                   .shown = {{100, 2, 32}},
                   .technique = technique});

}  // namespace
