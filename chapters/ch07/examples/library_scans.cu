// The jobs of this chapter, done by Thrust and by CUB.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/stream.hpp"

using namespace workbook;

struct IsAbove {
  unsigned threshold;
  __host__ __device__ bool operator()(unsigned value) const {
    return value > threshold;
  }
};

bool with_thrust(const std::vector<unsigned>& host) {
  const thrust::device_vector<unsigned> in = host;
  thrust::device_vector<unsigned> sums(in.size());
  thrust::inclusive_scan(in.begin(), in.end(), sums.begin());

  thrust::device_vector<unsigned> kept(in.size());
  const auto end =
      thrust::copy_if(in.begin(), in.end(), kept.begin(), IsAbove{7});
  const std::size_t count = end - kept.begin();

  const unsigned total = sums.back();
  std::printf("Thrust: the sum is %u, and %zu are above 7\n", total, count);
  return total == 4500 && count == 200 && kept[0] == 8 && kept[199] == 9;
}

void scan_by_cub(const unsigned* in, unsigned* out, int n,
                 cudaStream_t stream) {
  // With no scratch memory, the call only says how much it needs.
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, in, out, n, stream));
  void* scratch = nullptr;
  CUDA_CHECK(cudaMallocAsync(&scratch, bytes, stream));
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n, stream));
  CUDA_CHECK(cudaFreeAsync(scratch, stream));
}

void histogram_by_cub(const unsigned* in, unsigned* bins, int n,
                      cudaStream_t stream) {
  // Ten bins have eleven edges, which here run from 0 to 10.
  const auto count = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins, 11, 0u,
                                               10u, n, stream);
  };
  std::size_t bytes = 0;
  CUDA_CHECK(count(nullptr, bytes));
  void* scratch = nullptr;
  CUDA_CHECK(cudaMallocAsync(&scratch, bytes, stream));
  CUDA_CHECK(count(scratch, bytes));
  CUDA_CHECK(cudaFreeAsync(scratch, stream));
}

bool with_cub(const std::vector<unsigned>& host) {
  const int n = static_cast<int>(host.size());
  const DeviceBuffer<unsigned> in(n);
  const DeviceBuffer<unsigned> sums(n);
  const DeviceBuffer<unsigned> bins(10);
  const Stream stream;
  CUDA_CHECK(cudaMemcpyAsync(in.data(), host.data(), in.bytes(),
                             cudaMemcpyHostToDevice, stream));
  scan_by_cub(in.data(), sums.data(), n, stream);
  histogram_by_cub(in.data(), bins.data(), n, stream);

  unsigned total = 0;
  unsigned sevens = 0;
  CUDA_CHECK(cudaMemcpyAsync(&total, sums.data() + n - 1, sizeof total,
                             cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaMemcpyAsync(&sevens, bins.data() + 7, sizeof sevens,
                             cudaMemcpyDeviceToHost, stream));
  stream.synchronize();
  std::printf("CUB: the sum is %u, and %u are 7\n", total, sevens);
  return total == 4500 && sevens == 100;
}

int main() try {
  std::vector<unsigned> digits(1000);
  for (std::size_t i = 0; i < digits.size(); ++i) digits[i] = i % 10;
  return with_thrust(digits) && with_cub(digits) ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
