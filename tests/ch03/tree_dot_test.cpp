#include <bit>

#include "chapters/ch03/contract.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

Dot<float> with_blocks_of(int block_size) {
  return [=](const float* a, const float* b, float* result, std::size_t n, void*,
             cudaStream_t stream) { workbook::tree_dot(a, b, result, n, block_size, stream); };
}

Activity check(Case c, int block_size) {
  c.shape = fmt::format(" and block_size = {}", block_size);
  return check_dot(with_blocks_of(block_size), c);
}

void expect_a_tree(const Activity& activity, std::uint64_t block_size) {
  const std::uint64_t blocks = main_launch(activity).blocks;
  expect_technique(shared_bytes(activity, true) > 0,
                   {topic::no_tree, "nothing is stored in shared memory"});
  expect_technique(activity.shared_atomics < blocks * block_size / 4,
                   {topic::no_tree,
                    fmt::format("there are {} atomics on shared memory", activity.shared_atomics)});
  for (const sim::AccessSite& site : activity.sites) {
    const bool alone = site.is_shared && !site.is_store && site.lanes == site.requests;
    expect_technique(
        !alone || site.lanes * site.width < blocks * block_size * sizeof(float) / 2,
        {topic::no_tree, fmt::format("one thread reads most of {} on its own", site.buffer),
         site.where});
  }
}

}  // namespace

TEST_CASE("tree_dot counts every product once, whatever the size and the block size", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const int block_size : {32, 64, 256}) check({n}, block_size);
  }
  for (const int block_size : {128, 512, 1024}) {
    for (const std::size_t n : {1, 1023, 2050}) check({n}, block_size);
  }
  check({.n = 100, .a_offset = 1, .b_offset = 3}, 32);
}

TEST_CASE("tree_dot sums a million products", "[answers][large]") {
  check({20'000, Data::fractions}, 256);
  check({1'000'003}, 128);
}

TEST_CASE("tree_dot is right on every path, up to 2^30 products", "[answers][search]") {
  search(search_of(with_blocks_of(256), " and block_size = 256"));
  search({.sample = search_of(with_blocks_of(32), " and block_size = 32").sample,
          .limits = {{{1 << 30}}}});
}

TEST_CASE("tree_dot stays within the tolerance past 2^24 products", "[answers][gpu]") {
  check({(1 << 22) + 3}, 32);
  check({(1 << 23) + 3, Data::fractions}, 256);
  check({(1 << 24) + (1 << 20), Data::ones}, 256);
}

TEST_CASE("tree_dot sums in shared memory, with at most one atomic a block", "[technique]") {
  for (const int block_size : {64, 256}) {
    const Activity activity = check({4096}, block_size);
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

TEST_CASE("tree_dot beats the CPU", "[speed]") {
  check_speed(with_blocks_of(256), " and block_size = 256", Bar::cpu);
}

TEST_CASE("tree_dot is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 70'001}) check({n}, 256);
}

TEST_CASE("tree_dot is profiled", "[.profile]") {
  const auto chosen =
      choose({{"size", timed_bytes / sizeof(float), 1}, {"block_size", 256, 32, 1024}});
  if (!std::has_single_bit(chosen[1])) give_up("block_size must be a power of two");
  profile_dot(with_blocks_of(static_cast<int>(chosen[1])),
              {.n = chosen[0], .shape = fmt::format(" and block_size = {}", chosen[1])});
}

TEST_CASE("tree_dot runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 100}, {"block_size", 32, 32, 1024}});
  if (!std::has_single_bit(chosen[1])) give_up("block_size must be a power of two");
  check({chosen[0]}, static_cast<int>(chosen[1]));
}
