// Mistakes with Hopper's features. `faults NAME` makes one, and `faults` runs each with its fix.
#include <cuda/barrier>
#include <functional>
#include <map>
#include <string>

#include "../right/expect.hpp"
#include "common/cuda/cluster.hpp"
#include "common/cuda/wgmma.hpp"

using namespace workbook;

using Tile = Box<__half, 64>;
using Map = const CUtensorMap;

struct Shared {
  Tile tile;
  Barrier full;
};

__device__ Shared& start() {
  __shared__ Shared shared;
  if (threadIdx.x == 0) {
    shared.full.init(1);
    publish_barriers();
  }
  sync_cluster();
  return shared;
}

__device__ void fill(Shared& shared, Map& map, int bytes = sizeof(Tile)) {
  if (threadIdx.x != 0) return;
  shared.full.arrive_and_expect(bytes);
  load_box(shared.tile, map, {0, 0}, shared.full);
}

__device__ float own_element(Shared& shared) { return *shared.tile.at(threadIdx.x / 2, 0); }

__device__ void write_tile(Shared& shared) {
  for (int c = threadIdx.x % 2; c < Tile::columns; c += 2) *shared.tile.at(threadIdx.x / 2, c) = 1;
}

__device__ void multiply(Sums (&sums)[8], Descriptor b) {
  wgmma_fence(sums);
  wgmma<Layout::n_by_k>(sums, FragmentA{}, b);
  wgmma_commit();
}

__global__ void refill_after_loads(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  for (int turn = 0; turn < 2; ++turn) {
    fill(shared, map);
    shared.full.wait(turn);
    out[threadIdx.x] = own_element(shared);
    if (is_fixed) fence_async_proxy();
    __syncthreads();
  }
}

__global__ void store_after_writes(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  write_tile(shared);
  if (is_fixed) fence_async_proxy();
  __syncthreads();
  if (threadIdx.x == 0) store_box(shared.tile, map, {64, 0});
  wait_for_stores<0>();
}

__global__ void product_after_writes(const __grid_constant__ Map, float* out, bool is_fixed) {
  Shared& shared = start();
  write_tile(shared);
  if (is_fixed) fence_async_proxy();
  __syncthreads();
  Sums sums[8] = {};
  multiply(sums, describe(shared.tile, 0, 0));
  wgmma_wait<0>(sums);
  out[threadIdx.x] = sums[0][0];
}

__global__ void wrong_parity(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  for (int turn = 0; turn < 2; ++turn) {
    fill(shared, map);
    __syncthreads();
    shared.full.wait(is_fixed ? turn : 0);
    out[threadIdx.x] = own_element(shared);
    fence_async_proxy();
    __syncthreads();
  }
}

__global__ void sums_before_wait(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  fill(shared, map);
  shared.full.wait(0);
  Sums sums[8] = {};
  multiply(sums, describe(shared.tile, 0, 0));
  if (is_fixed) wgmma_wait<0>(sums);
  out[threadIdx.x] = sums[1][0];
  wgmma_wait<0>(sums);
}

__global__ void refill_before_wait(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  Sums sums[8] = {};
  for (int turn = 0; turn < 2; ++turn) {
    fill(shared, map);
    shared.full.wait(turn);
    multiply(sums, describe(shared.tile, 0, 0));
    is_fixed ? wgmma_wait<0>() : wgmma_wait<1>();
    __syncthreads();
  }
  wgmma_wait<0>(sums);
  out[threadIdx.x] = sums[0][0];
}

__global__ void write_during_store(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  for (int turn = 0; turn < 2; ++turn) {
    write_tile(shared);
    fence_async_proxy();
    __syncthreads();
    if (threadIdx.x == 0) store_box(shared.tile, map, {64, 0});
    if (is_fixed) wait_for_stores<0>();
    __syncthreads();
  }
  wait_for_stores<0>();
}

__global__ void end_during_store(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  fill(shared, map);
  shared.full.wait(0);
  if (threadIdx.x == 0) store_box(shared.tile, map, {64, 0});
  if (is_fixed) wait_for_stores<0>();
}

__global__ void too_few_bytes(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  fill(shared, map, is_fixed ? sizeof(Tile) : 64 * 64);
  shared.full.wait(0);
}

__global__ void too_many_bytes(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  fill(shared, map, is_fixed ? sizeof(Tile) : sizeof(Shared));
  shared.full.wait(0);
}

__global__ void other_swizzle(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  fill(shared, map);
  shared.full.wait(0);
  const auto bits = static_cast<std::uint64_t>(describe(shared.tile, 0, 0));
  Sums sums[8] = {};
  multiply(sums, Descriptor{is_fixed ? bits : bits ^ 3ULL << 62});
  wgmma_wait<0>(sums);
  out[threadIdx.x] = sums[0][0];
}

__global__ void misaligned_tile(const __grid_constant__ Map map, float*, bool is_fixed) {
  __shared__ __align__(1024) char bytes[sizeof(Tile) + 16];
  Shared& shared = start();
  if (threadIdx.x != 0) return;
  shared.full.arrive_and_expect(sizeof(Tile));
  load_box(*reinterpret_cast<Tile*>(bytes + (is_fixed ? 0 : 16)), map, {0, 0}, shared.full);
  shared.full.wait(0);
}

__global__ void greedy_registers(const __grid_constant__ Map, float*, bool is_fixed) {
  if (threadIdx.x < warpgroup_size && is_fixed) return give_up_registers<24>();
  take_registers<232>();
  asm volatile("bar.sync 1, %0;" : : "r"(is_fixed ? 256 : 384));
}

// Three of the producer's warps end, but the fourth shares its register file with two others.
__global__ void __launch_bounds__(384, 1)
    full_register_file(const __grid_constant__ Map, float*, bool is_fixed) {
  if (threadIdx.x >= warpgroup_size) {
    take_registers<240>();
  } else if (is_fixed) {
    give_up_registers<24>();
  } else {
    give_up_registers<40>();
  }
  if (threadIdx.x < 32 || threadIdx.x >= warpgroup_size) asm volatile("bar.sync 1, 288;");
}

__global__ void library_barrier(const __grid_constant__ Map, float*, bool is_fixed) {
  auto& barrier = in_shared_memory<cuda::barrier<cuda::thread_scope_block>>();
  if (threadIdx.x == 0) init(&barrier, is_fixed ? blockDim.x : blockDim.x + 1);
  __syncthreads();
  barrier.arrive_and_wait();
}

__global__ void shifted_warpgroup(const __grid_constant__ Map, float*, bool is_fixed) {
  if (threadIdx.x / 32 != (is_fixed ? 4 : 0)) wgmma_fence();
}

// The rest run in clusters of two.

__device__ void multicast(Shared& shared, Map& map) {
  if (threadIdx.x != 0) return;
  shared.full.arrive_and_expect(sizeof(Tile));
  if (block_rank() == 0) multicast_box(shared.tile, map, {0, 0}, shared.full, 0b11);
}

__global__ void unequal_loops(const __grid_constant__ Map map, float*, bool is_fixed) {
  Shared& shared = start();
  for (int turn = 0; turn < (is_fixed ? 2 : 1 + block_rank()); ++turn) {
    multicast(shared, map);
    shared.full.wait(turn);
    sync_cluster();
  }
}

__global__ void busy_receiver(const __grid_constant__ Map map, float* out, bool is_fixed) {
  Shared& shared = start();
  for (int turn = 0; turn < 2; ++turn) {
    multicast(shared, map);
    shared.full.wait(turn);
    out[blockIdx.x * blockDim.x + threadIdx.x] = own_element(shared);
    fence_async_proxy();
    is_fixed ? sync_cluster() : __syncthreads();
  }
  sync_cluster();
}

__global__ void last_arrival(const __grid_constant__ Map, float*, bool is_fixed) {
  Shared& shared = start();
  if (threadIdx.x == 0) shared.full.arrive_in_block(1 - block_rank());
  if (is_fixed) sync_cluster();
}

__global__ void neighbours(float* out, bool waits_for_start, bool waits_for_value, bool stays) {
  __shared__ float inbox;
  if (waits_for_start) sync_cluster();
  if (threadIdx.x == 0) *in_block(1 - block_rank(), &inbox) = 1;
  waits_for_value ? sync_cluster() : __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = *in_block(stays ? block_rank() : 0, &inbox);
}

// The flag is set already, so it says nothing of the other block.
__global__ void lone_poll(const __grid_constant__ Map, const volatile float* flag, bool is_fixed) {
  __shared__ float inbox;
  if (is_fixed) sync_cluster();
  while (*flag == 0) continue;
  if (threadIdx.x == 0) *in_block(1 - block_rank(), &inbox) = 2;
  sync_cluster();
}

__global__ void unequal_counts(const __grid_constant__ Map, float*, bool is_fixed) {
  __shared__ Barrier barrier;
  if (threadIdx.x < 32) barrier.init(is_fixed ? 1 : 1 + threadIdx.x % 2);
}

__global__ void first_grid(float* out) { out[threadIdx.x] = 1; }

__global__ void early_grid(float* out, bool is_fixed) {
  if (is_fixed) cudaGridDependencySynchronize();
  out[threadIdx.x] *= 2;
}

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), unsigned blocks, Arguments... arguments) {
  cudaLaunchAttribute attributes[2]{};
  attributes[0].id = cudaLaunchAttributeClusterDimension;
  attributes[0].val.clusterDim = {blocks, 1, 1};
  attributes[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[1].val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{blocks, warpgroup_size, 0, nullptr, attributes, 2};
  SUCCEEDS(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test
int main(int count, char** words) {
  const CUtensorMap map = tensor_map<64>(managed<__half>(128 * 64), 128, 64);
  float* out = managed<float>(2 * warpgroup_size);
  float* flag = managed<float>(1);
  *flag = 1;
  const auto in = [&](unsigned blocks, auto kernel) {
    return [=](bool is_fixed) { launch(kernel, blocks, map, out, is_fixed); };
  };
  const std::map<std::string, std::function<void(bool)>> faults{
      {"refill_after_loads", in(1, refill_after_loads)},
      {"store_after_writes", in(1, store_after_writes)},
      {"product_after_writes", in(1, product_after_writes)},
      {"wrong_parity", in(1, wrong_parity)},
      {"sums_before_wait", in(1, sums_before_wait)},
      {"refill_before_wait", in(1, refill_before_wait)},
      {"write_during_store", in(1, write_during_store)},
      {"end_during_store", in(1, end_during_store)},
      {"too_few_bytes", in(1, too_few_bytes)},
      {"too_many_bytes", in(1, too_many_bytes)},
      {"other_swizzle", in(1, other_swizzle)},
      {"misaligned_tile", in(1, misaligned_tile)},
      {"library_barrier", in(1, library_barrier)},
      {"last_arrival", in(2, last_arrival)},
      {"shifted_warpgroup",
       [&](bool is_fixed) { shifted_warpgroup<<<1, 160>>>(map, out, is_fixed); }},
      {"unequal_loops", in(2, unequal_loops)},
      {"busy_receiver", in(2, busy_receiver)},
      {"greedy_registers",
       [&](bool is_fixed) { greedy_registers<<<1, 384>>>(map, out, is_fixed); }},
      {"full_register_file",
       [&](bool is_fixed) { full_register_file<<<1, 384>>>(map, out, is_fixed); }},
      {"not_started", [&](bool is_fixed) { launch(neighbours, 2, out, is_fixed, true, true); }},
      {"not_arrived", [&](bool is_fixed) { launch(neighbours, 2, out, true, is_fixed, true); }},
      {"has_ended", [&](bool is_fixed) { launch(neighbours, 2, out, true, true, is_fixed); }},
      {"lone_poll", [&](bool is_fixed) { launch(lone_poll, 2, map, flag, is_fixed); }},
      {"unequal_counts", in(1, unequal_counts)},
      {"early_grid", [&](bool is_fixed) {
         first_grid<<<1, warpgroup_size>>>(out);
         launch(early_grid, 1, out, is_fixed);
       }}};
  for (const auto& [name, run] : faults) {
    if (count == 1 || name == words[1]) run(count == 1);
    finish();
  }
}
