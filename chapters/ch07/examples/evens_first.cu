// One warp moves the even numbers in front of the odd ones, and keeps the order
// of each kind.
#include <algorithm>
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

__global__ void evens_first(const int* in, int* out) {
  const unsigned lane = threadIdx.x;
  const int value = in[lane];
  const bool is_even = value % 2 == 0;

  const unsigned evens = __ballot_sync(0xffffffff, is_even);
  const unsigned lower_lanes = (1u << lane) - 1;
  const unsigned place = is_even ? __popc(evens & lower_lanes)
                                 : __popc(evens) + __popc(~evens & lower_lanes);
  out[place] = value;
}

int main() try {
  constexpr int n = 32;
  int host[n];
  for (int i = 0; i < n; ++i) host[i] = i * 37 % 101;

  const DeviceBuffer<int> in(n);
  const DeviceBuffer<int> out(n);
  CUDA_CHECK(cudaMemcpy(in.data(), host, sizeof host, cudaMemcpyHostToDevice));
  evens_first<<<1, n>>>(in.data(), out.data());
  CUDA_CHECK(cudaGetLastError());
  int answer[n];
  CUDA_CHECK(
      cudaMemcpy(answer, out.data(), sizeof answer, cudaMemcpyDeviceToHost));

  for (const int value : answer) std::printf("%d ", value);
  std::puts("");
  std::stable_partition(host, host + n, [](int x) { return x % 2 == 0; });
  return std::equal(host, host + n, answer) ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
