// Finds the record at the end of each tile, in one launch. Each block waits for
// the record of the tile before its own, and passes on the new one.
#include <algorithm>
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

constexpr int tile_size = 64;

// A flag in the high half, and a value in the low half. 0 means "not yet".
using Status = unsigned long long;
constexpr Status ready = Status{1} << 32;

__device__ void publish(volatile Status* status, unsigned value) {
  *status = ready | value;
}

__device__ unsigned wait_for(const volatile Status* status) {
  Status seen = 0;
  while (seen < ready) seen = *status;
  return static_cast<unsigned>(seen);
}

__global__ void relay(const unsigned* in, unsigned* tickets, Status* statuses) {
  __shared__ unsigned tile;
  __shared__ unsigned largest;
  if (threadIdx.x == 0) {
    tile = atomicAdd(tickets, 1);
    largest = 0;
  }
  __syncthreads();  // every thread learns the ticket

  atomicMax(&largest, in[tile * tile_size + threadIdx.x]);
  __syncthreads();  // the whole tile has been seen

  if (threadIdx.x == 0) {
    const unsigned before = tile == 0 ? 0 : wait_for(&statuses[tile - 1]);
    publish(&statuses[tile], max(before, largest));
  }
}

int main() try {
  constexpr int tiles = 50;
  constexpr int n = tiles * tile_size;
  unsigned host[n];
  for (int i = 0; i < n; ++i) host[i] = i * 37 % 2003 + i;

  const DeviceBuffer<unsigned> in(n);
  CUDA_CHECK(cudaMemcpy(in.data(), host, sizeof host, cudaMemcpyHostToDevice));
  const DeviceBuffer<unsigned> tickets(1);
  const DeviceBuffer<Status> statuses(tiles);
  CUDA_CHECK(cudaMemset(tickets.data(), 0, tickets.bytes()));
  CUDA_CHECK(cudaMemset(statuses.data(), 0, statuses.bytes()));
  relay<<<tiles, tile_size>>>(in.data(), tickets.data(), statuses.data());
  CUDA_CHECK(cudaGetLastError());
  Status answer[tiles];
  CUDA_CHECK(cudaMemcpy(answer, statuses.data(), sizeof answer,
                        cudaMemcpyDeviceToHost));

  unsigned record = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    record = *std::max_element(host, host + (tile + 1) * tile_size);
    if (answer[tile] != (ready | record)) return 1;
  }
  std::printf("The record ends at %u\n", record);
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
