#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

struct Grid {
  int grid_size;
  int block_size;

  std::string text() const {
    return fmt::format(", grid_size = {} and block_size = {}", grid_size, block_size);
  }

  template <typename T>
  void operator()(const T* a, const T* b, T* out, std::size_t n, cudaStream_t stream) const {
    if (std::int64_t{grid_size} * block_size > UINT32_MAX) {
      suspect({topic::past_32_bits, "the number of threads does not fit in 32 bits"});
    } else if (n > UINT32_MAX) {
      suspect({topic::past_32_bits, "the last indices do not fit in 32 bits"});
    }
    workbook::grid_stride_add(a, b, out, n, grid_size, block_size, stream);
  }
};

template <typename T>
Activity check(std::size_t n, Grid shape, Offsets offsets = {}) {
  return check_add<T>(shape, n, shape.text(), offsets);
}

void try_limit(std::size_t n, Grid grid) {
  search({.sample = search_of<float>(grid, grid.text()).sample, .limits = {{{n}}}});
}

}  // namespace

TEMPLATE_TEST_CASE("grid_stride_add adds every element with any grid", "[answers]", float, double) {
  for (const std::size_t n : awkward_sizes) {
    for (const Grid shape : {Grid{1, 32}, {1, 1}, {3, 50}, {2, 1024}}) check<TestType>(n, shape);
  }
  check<TestType>(100, {2, 32}, {1, 0, 1});
}

TEST_CASE("grid_stride_add adds a million elements", "[answers][large]") {
  check<float>(1'000'003, {40, 256});
}

TEMPLATE_TEST_CASE("grid_stride_add is right on every path", "[answers][search]", float, double) {
  const Grid grid{100, 128};
  search(search_of<TestType>(grid, grid.text()));
}

TEST_CASE("grid_stride_add goes past 2^32 threads and 2^32 elements", "[answers][search]") {
  // With so many threads, each loop is short enough to be followed to its end. The last elements
  // fall to the first block or the last.
  constexpr std::size_t n = (std::size_t{1} << 32) + 1000;
  try_limit(1000, {1 << 22, 1024});
  try_limit(n, {1 << 20, 1024});
  try_limit(n, {(1 << 22) + 1, 1024});
}

TEMPLATE_TEST_CASE("grid_stride_add keeps to the given shape, and is coalesced", "[technique]",
                   float, double) {
  // The second grid is larger than the work, and must not be trimmed to fit.
  for (const auto& [n, shape] : {std::pair{8192u, Grid{2, 64}}, {512u, Grid{7, 128}}}) {
    const Activity activity = check<TestType>(n, shape);
    const Launch& launch = main_launch(activity);
    expect_technique(
        activity.launches.size() == 1,
        {topic::launch_shape, fmt::format("there are {} launches", activity.launches.size()),
         launch.where});
    expect_block_size(activity, shape.block_size);
    expect_technique(std::cmp_equal(launch.blocks, shape.grid_size),
                     {topic::launch_shape, fmt::format("the launch has {} blocks", launch.blocks),
                      launch.where});
    const double writes =
        static_cast<double>(activity.buffers.at("out").bytes_written) / sizeof(TestType) / n;
    expect_technique(writes <= 1,
                     {topic::repeated_work,
                      fmt::format("each element is written {:.3g} times on average", writes)});
    for (const char* buffer : {"a", "b", "out"}) expect_coalesced(activity, buffer);
    if (n == 8192) note_cost(activity);
  }
}

TEST_CASE("grid_stride_add beats the CPU", "[speed]") {
  const Grid shape{2048, 256};
  check_speed<float>(shape, shape.text(), Bar::cpu);
}

TEMPLATE_TEST_CASE("grid_stride_add is right in ordinary cases", "[.ordinary]", float, double) {
  for (const std::size_t n : {1000, 70'001}) check<TestType>(n, {8, 128});
}

TEST_CASE("grid_stride_add is profiled", "[.profile]") {
  const auto chosen = choose({{"size", timed_bytes / sizeof(float), 1},
                              {"grid_size", 2048, 1},
                              {"block_size", 256, 1, 1024}});
  const Grid shape{static_cast<int>(chosen[1]), static_cast<int>(chosen[2])};
  profile_add(shape, chosen[0], shape.text());
}

TEST_CASE("grid_stride_add runs a chosen case", "[.run]") {
  const auto chosen = choose(
      {{"size", 100}, {"grid_size", 2, 1}, {"block_size", 32, 1, 1024}, {"double", 0, 0, 1}});
  const Grid shape{static_cast<int>(chosen[1]), static_cast<int>(chosen[2])};
  (chosen[3] == 1 ? check<double> : check<float>)(chosen[0], shape, {});
}
