#include "chapters/ch02/contract.hpp"
#include "common/cuda/device_buffer.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

struct Shape {
  int grid_size;
  int block_size;

  std::string text() const {
    return fmt::format(", grid_size = {} and block_size = {}", grid_size, block_size);
  }

  template <typename T>
  void operator()(const T* a, const T* b, T* out, std::size_t n, cudaStream_t stream) const {
    if (std::int64_t{grid_size} * block_size > UINT32_MAX) {
      suspect({"past-32-bits", "the number of threads does not fit in 32 bits"});
    } else if (n > UINT32_MAX) {
      suspect({"past-32-bits", "the last indices do not fit in 32 bits"});
    }
    workbook::grid_stride_add(a, b, out, n, grid_size, block_size, stream);
  }
};

template <typename T>
Activity check(std::size_t n, Shape shape, Offsets offsets = {}) {
  return check_add<T>(shape, n, shape.text(), offsets);
}

void check_past_32_bits(Shape shape) {
  constexpr std::size_t n = (std::size_t{1} << 32) + 1000;
  constexpr std::size_t window = 2000;
  Trial trial("n = {}{}", n, shape.text());
  if (fitting(n, sizeof(float) * 5 / 4) < n) {  // two arrays, and a quarter to spare
    note("not tried, because it needs 43 GB of free device memory");
    SUCCEED();
    return;
  }
  // One array is both inputs. It is zero but for its last elements, which lie either side of 2^32.
  const workbook::DeviceBuffer<float> in(n);
  const workbook::DeviceBuffer<float> out(n);
  std::vector<float> expected = random_values<float>(trial.random(), window);
  std::vector<float> actual(window);
  CUDA_CHECK(cudaMemset(in.data(), 0, in.bytes()));
  CUDA_CHECK(cudaMemset(out.data(), garbage_byte<float>, out.bytes()));
  CUDA_CHECK(cudaMemcpy(in.data() + n - window, expected.data(), window * sizeof(float),
                        cudaMemcpyDefault));
  CUDA_CHECK(cudaDeviceSynchronize());
  trial.run([&](cudaStream_t stream) { shape(in.data(), in.data(), out.data(), n, stream); });
  CUDA_CHECK(cudaMemcpy(actual.data(), out.data() + n - window, window * sizeof(float),
                        cudaMemcpyDefault));
  for (float& value : expected) value += value;
  expect_none(compare("out", actual, expected, /*tolerance=*/0, n - window));
}

}  // namespace

TEMPLATE_TEST_CASE("grid_stride_add adds every element with any grid", "[answers]", float, double) {
  for (const std::size_t n : awkward_sizes) {
    for (const Shape shape : {Shape{1, 32}, {1, 1}, {3, 50}, {2, 1024}}) check<TestType>(n, shape);
  }
  check<TestType>(100, {2, 32}, {1, 0, 1});
}

TEST_CASE("grid_stride_add adds a million elements", "[answers][large]") {
  check<float>(1'000'003, {40, 256});
}

TEST_CASE("grid_stride_add takes a grid of 2^32 threads", "[answers][gpu]") {
  check<float>(1000, {1 << 22, 1024});
}

TEST_CASE("grid_stride_add goes past 2^32 elements, where memory allows", "[answers][gpu]") {
  check_past_32_bits({4096, 256});
  check_past_32_bits({(1 << 22) + 1, 1024});
}

TEMPLATE_TEST_CASE("grid_stride_add keeps to the given shape, and is coalesced", "[technique]",
                   float, double) {
  // The second grid is larger than the work, and must not be trimmed to fit.
  for (const auto& [n, shape] : {std::pair{8192u, Shape{2, 64}}, {512u, Shape{7, 128}}}) {
    const Activity activity = check<TestType>(n, shape);
    const Launch& launch = main_launch(activity);
    expect_technique(
        activity.launches.size() == 1,
        {"launch-shape", fmt::format("there are {} launches", activity.launches.size()),
         launch.where});
    expect_block_size(activity, shape.block_size);
    expect_technique(
        std::cmp_equal(launch.blocks, shape.grid_size),
        {"launch-shape", fmt::format("the launch has {} blocks", launch.blocks), launch.where});
    const double writes =
        static_cast<double>(activity.buffers.at("out").bytes_written) / sizeof(TestType) / n;
    expect_technique(
        writes <= 1,
        {"repeated-work", fmt::format("each element is written {:.3g} times on average", writes)});
    for (const char* buffer : {"a", "b", "out"}) expect_coalesced(activity, buffer);
    if (n == 8192) note_cost(activity);
  }
}

TEST_CASE("grid_stride_add beats the CPU", "[speed]") {
  const Shape shape{2048, 256};
  check_speed<float>(shape, shape.text(), Bar::cpu);
}

TEST_CASE("grid_stride_add runs a chosen case", "[.run]") {
  const auto chosen = choose(
      {{"size", 100}, {"grid_size", 2, 1}, {"block_size", 32, 1, 1024}, {"double", 0, 0, 1}});
  const Shape shape{static_cast<int>(chosen[1]), static_cast<int>(chosen[2])};
  (chosen[3] == 1 ? check<double> : check<float>)(chosen[0], shape, {});
}
