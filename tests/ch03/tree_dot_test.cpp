#include <bit>

#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

void check(Case& c) {
  if (!std::has_single_bit(c["block_size"])) give_up("block_size must be a power of two");
  check_dot<float>(c, [&](auto a, auto b, auto result, std::size_t n, void*, cudaStream_t stream) {
    workbook::tree_dot(a, b, result, n, c.integer("block_size"), stream);
  });
}

void expect_a_tree(const Activity& activity, std::uint64_t block_size) {
  const std::uint64_t blocks = main_launch(activity).blocks;
  expect_technique(shared_bytes(activity, true) > 0,
                   {no_tree, "nothing is stored in shared memory"});
  expect_technique(
      activity.shared_atomics < blocks * block_size / 4,
      {no_tree, fmt::format("there are {} atomics on shared memory", activity.shared_atomics)});
  for (const sim::AccessSite& site : activity.sites) {
    const bool alone = site.is_shared && !site.is_store && site.lanes == site.requests;
    expect_technique(
        !alone || site.lanes * site.width < blocks * block_size * sizeof(float) / 2,
        {no_tree, fmt::format("one thread reads most of {} on its own", site.buffer), site.where});
  }
}

void technique(const Problem& problem) {
  for (const std::size_t block_size : {64, 256}) {
    const Activity activity = problem.run({{4096, block_size}});
    expect_block_size(activity, block_size);
    std::uint64_t blocks = 0;
    for (const Launch& launch : activity.launches) blocks += launch.blocks;
    expect_technique(
        activity.global_atomics <= blocks,
        {topic::too_many_atomics,
         fmt::format("{} blocks make {} atomics on global memory", blocks, activity.global_atomics),
         activity.global_atomic_at});
    if (block_size < 256) continue;
    expect_a_tree(activity, block_size);
    note_cost(activity);
  }
}

const Tests tests({.parameters = {{"n"}, setting("block_size", 32, 1024, {32, 64, 256}, 256)},
                   .check = check,
                   .unaligned = {"a", "b", "result"},
                   .patterns = patterns::factors,
                   .small = {{{1, 128}},
                             {{1023, 128}},
                             {{1, 512}},
                             {{2050, 512}},
                             {{1, 1024}},
                             {{1023, 1024}},
                             {{2050, 1024}}},
                   .large = {{{20'000}, {}, Pattern::fractions}, {{1'000'003, 128}}},
                   .huge = {{{stalling_size}}},
                   .on_gpu = {{{(1 << 22) + 3, 32}}},
                   .limits = {{{(1 << 30) - 1}}, {{1 << 30}}, {{1 << 30, 32}}},
                   .timed = {{{timed_size}}},
                   .rival_speeds = {{"one CPU core", {13.6}}},
                   .shown = {{100, 32}},
                   .technique = technique});

}  // namespace
