#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "common/cuda/device_buffer.hpp"
#include "tests/ch07/rivals.hpp"

namespace ch07 {
namespace {

// The memory is kept between calls, so that only the one that warms up pays for it.
template <typename Call>
void with_scratch(Call call) {
  static workbook::DeviceBuffer<char> scratch(1);
  std::size_t bytes = 0;
  CUDA_CHECK(call(nullptr, bytes));
  if (bytes > scratch.bytes()) scratch = workbook::DeviceBuffer<char>(bytes);
  CUDA_CHECK(call(scratch.data(), bytes));
}

struct IsAbove {
  float threshold;
  __host__ __device__ bool operator()(float value) const { return value > threshold; }
};

}  // namespace

void library_histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
                       cudaStream_t stream) {
  with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values, bins, 257, 0, 256,
                                               static_cast<int>(n), stream);
  });
}

void library_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, cudaStream_t stream) {
  with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, static_cast<int>(n), stream);
  });
}

void library_compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
                     float threshold, cudaStream_t stream) {
  with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in, out, count, static_cast<int>(n),
                                 IsAbove{threshold}, stream);
  });
}

}  // namespace ch07
