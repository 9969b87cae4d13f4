#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

Add<float> with_blocks_of(int block_size) {
  return [=](const float* a, const float* b, float* out, std::size_t n, cudaStream_t stream) {
    workbook::vector_add(a, b, out, n, block_size, stream);
  };
}

Activity check(std::size_t n, int block_size, Offsets offsets = {}) {
  return check_add(with_blocks_of(block_size), n, fmt::format(" and block_size = {}", block_size),
                   offsets);
}

}  // namespace

TEST_CASE("vector_add adds every element, whatever the size and the block size", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const int block_size : {32, 1, 100, 256, 1024}) check(n, block_size);
  }
}

TEST_CASE("vector_add needs no more than a float's alignment", "[answers]") {
  check(100, 32, {1, 2, 3});
}

TEST_CASE("vector_add adds a million elements, in more than 65,535 blocks", "[answers][large]") {
  check(1'000'003, 15);
}

TEST_CASE("vector_add is right on every path, up to 2^30 elements", "[answers][search]") {
  search(search_of(with_blocks_of(256), " and block_size = 256"));
  for (const int block_size : {1, 1000}) {
    const std::string launch = fmt::format(" and block_size = {}", block_size);
    search(
        {.sample = search_of(with_blocks_of(block_size), launch).sample, .limits = {{{1 << 30}}}});
  }
}

TEST_CASE("vector_add counts past the whole numbers of a float", "[answers][gpu]") {
  check((1 << 24) + 1, 256);
}

TEST_CASE("vector_add launches a thread for each element, in blocks of the given size",
          "[technique]") {
  for (const auto& [n, block_size] : {std::pair{500u, 100}, {5000u, 256}, {70'000u, 1}}) {
    const Activity activity = check(n, block_size);
    expect_block_size(activity, block_size);
    expect_threads(activity, n);
    const double writes =
        static_cast<double>(activity.buffers.at("out").bytes_written) / sizeof(float) / n;
    expect_technique(writes <= 4,
                     {topic::repeated_work,
                      fmt::format("each element is written {:.3g} times on average", writes)});
    if (block_size == 256) note_cost(activity);
  }
}

TEST_CASE("vector_add beats the CPU", "[speed]") {
  check_speed(with_blocks_of(256), " and block_size = 256", Bar::cpu);
}

TEST_CASE("vector_add is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 300'007}) check(n, 256);
}

TEST_CASE("vector_add is profiled", "[.profile]") {
  const auto chosen =
      choose({{"size", timed_bytes / sizeof(float), 1}, {"block_size", 256, 1, 1024}});
  profile_add(with_blocks_of(static_cast<int>(chosen[1])), chosen[0],
              fmt::format(" and block_size = {}", chosen[1]));
}

TEST_CASE("vector_add runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"block_size", 32, 1, 1024}});
  check(chosen[0], static_cast<int>(chosen[1]));
}
