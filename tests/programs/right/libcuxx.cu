#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/span>

#include "expect.hpp"

namespace {

constexpr int block_size = 64;
constexpr int tiles = 5;
constexpr int n = tiles * block_size;

__global__ void pass_message(int* message, int* flag, int* received) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 0) {
    *message = 42;
    ready.store(1, cuda::memory_order_release);
  } else {
    while (ready.load(cuda::memory_order_acquire) == 0) continue;
    *received = *message;
  }
}

__global__ void reverse(cuda::std::span<int> values) {
  __shared__ int tile[block_size];
  auto& barrier = in_shared_memory<cuda::barrier<cuda::thread_scope_block>>();
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block_size);
  block.sync();
  cuda::memcpy_async(block, tile, values.data(), sizeof tile, barrier);
  barrier.arrive_and_wait();
  values[threadIdx.x] = tile[block_size - 1 - threadIdx.x];
}

__global__ void add_tiles(const int* values, int* total) {
  __shared__ int stages[2][block_size];
  auto& state = in_shared_memory<cuda::pipeline_shared_state<cuda::thread_scope_block, 2>>();
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (std::size_t used = 0, fetched = 0; used < tiles; ++used) {
    for (; fetched < tiles && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], values + fetched * block_size,
                         sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    atomicAdd(total, stages[used % 2][block_size - 1 - threadIdx.x]);
    pipeline.consumer_release();
  }
}

}  // namespace

int main() {
  int* words = managed<int>(4);
  int* values = managed<int>(n);
  for (int i = 0; i < n; ++i) values[i] = i;
  pass_message<<<2, 1>>>(words, words + 1, words + 2);
  reverse<<<1, block_size>>>({values, block_size});
  add_tiles<<<1, block_size>>>(values, words + 3);
  finish();
  EXPECT(words[2] == 42);
  EXPECT(values[0] == block_size - 1 && values[block_size - 1] == 0);
  EXPECT(words[3] == n * (n - 1) / 2);
}
