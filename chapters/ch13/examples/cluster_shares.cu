// Divides each value by the total of them all. The blocks of a cluster tell
// each other their parts of that total.
#include <cstdio>
#include <vector>

#include "common/cuda/cluster.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

constexpr int cluster_size = 4;
constexpr int block_size = 256;

__global__ void __cluster_dims__(cluster_size) find_shares(float* values) {
  __shared__ float parts[cluster_size];
  float& mine = values[block_rank() * block_size + threadIdx.x];
  const float part = block_sum(mine);

  sync_cluster();  // a block has no shared memory until it has started
  if (threadIdx.x < cluster_size) {
    *in_block(threadIdx.x, &parts[block_rank()]) = part;
  }
  sync_cluster();  // all the parts have arrived

  float total = 0;
  for (const float each : parts) total += each;
  mine /= total;
}

int main() try {
  std::vector<float> host(cluster_size * block_size, 3);
  const DeviceBuffer<float> values(host.size());
  CUDA_CHECK(cudaMemcpy(values.data(), host.data(), values.bytes(),
                        cudaMemcpyDefault));
  find_shares<<<cluster_size, block_size>>>(values.data());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(host.data(), values.data(), values.bytes(),
                        cudaMemcpyDefault));
  std::printf("Each share is 1 / %g\n", 1 / host[0]);
  return host == std::vector<float>(host.size(), 1.0f / host.size()) ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
