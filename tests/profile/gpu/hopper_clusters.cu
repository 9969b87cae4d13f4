// Kernels whose blocks work together in clusters.
#include "common/cuda/cluster.hpp"
#include "hopper.cuh"

using namespace workbook;

constexpr int bins = 65536, bins_per_block = bins / 4;
using OwnBins = int[bins_per_block];

// The bins do not fit in one block's shared memory, so each block of a cluster holds a quarter.
__global__ void __cluster_dims__(4, 1, 1)
    distributed_histogram(const unsigned* keys, int count, int* histogram) {
  int* own = dynamic_shared<OwnBins>();
  for (int i = threadIdx.x; i < bins_per_block; i += blockDim.x) own[i] = 0;
  sync_cluster();  // every block has started, and has cleared its bins
  for (int i = thread_x(); i < count; i += threads_in_grid()) {
    const unsigned bin = keys[i] % bins;
    atomicAdd(in_block(bin / bins_per_block, own + bin % bins_per_block), 1);
  }
  sync_cluster();  // every key is counted
  for (int i = threadIdx.x; i < bins_per_block; i += blockDim.x)
    if (own[i] > 0) atomicAdd(histogram + block_rank() * bins_per_block + i, own[i]);
}

constexpr int row_length = 8 * 256 * 16;

// Eight blocks hold a row in their registers, so that it is read only once. Each block fetches the
// sums of squares of all eight.
__global__ void __cluster_dims__(8, 1, 1) normalise_long_rows(const float4* in, float4* out) {
  __shared__ float own_squares;
  const int first = blockIdx.x * 1024 + threadIdx.x;
  float4 values[4];
  float squares = 0;
  for (int i = 0; i < 4; ++i) {
    const float4 v = values[i] = in[first + 256 * i];
    squares += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  squares = block_sum(squares);
  if (threadIdx.x == 0) own_squares = squares;
  sync_cluster();  // every block's sum is there
  const int lane = threadIdx.x % 32;
  const float scale = rsqrtf(warp_sum(lane < 8 ? *in_block(lane, &own_squares) : 0) / row_length);
  for (int i = 0; i < 4; ++i) {
    const float4 v = values[i];
    out[first + 256 * i] = {scale * v.x, scale * v.y, scale * v.z, scale * v.w};
  }
  sync_cluster();  // a block may not end while others read its sum
}

struct Operands {
  Box<half, 128> a, b[2];
};
struct ProductMemory {
  Ring<Operands, 4, 2> ring;
  Outbox outboxes[8];
};

// Persistent clusters of two blocks make tiles of 256 x 256 outputs. Each block loads its own rows
// of A, and half of B for both. It has one producer warpgroup and two consumer warpgroups.
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(384, 1)
    multicast_product(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                      const __grid_constant__ CUtensorMap c, int side, int depth) {
  auto& memory = dynamic_shared<ProductMemory>();
  auto& ring = memory.ring;
  set_up(ring, 8);
  sync_cluster();  // the other block's barriers are ready too
  const int warp = uniform_warp(), rank = block_rank(), across = side / 256;
  unsigned turn = 0;
  if (warp >= 8) {
    give_up_registers<40>();
    if (threadIdx.x != 256) return;
    for (int tile = blockIdx.x / 2; tile < across * across; tile += gridDim.x / 2)
      for (int k = 0; k < depth; k += 64)
        ring.fill(turn++, [&](Operands& stage, Barrier& full) {
          load_box(stage.a, a, {tile / across * 256 + rank * 128, k}, full);
          multicast_box(stage.b[rank], b, {tile % across * 256 + rank * 128, k}, full, 0b11);
        });
    ring.drain(turn);
    return;
  }
  take_registers<232>();
  for (int tile = blockIdx.x / 2; tile < across * across; tile += gridDim.x / 2) {
    Sums sums[256 / 8] = {};
    wgmma_fence(sums);
    for (int k = 0; k < depth; k += 64, ++turn) {
      const Operands& stage = ring.acquire(turn);
      wgmma_fence();
      for (int step = 0; step < steps_in_box; ++step)
        wgmma(sums, describe_step(stage.a, warp / 4 * 64, step),
              describe_step(stage.b[0], 0, step));
      wgmma_commit();
      wgmma_wait<1>();  // the products of the turn before have finished
      if (k > 0) ring.release(turn - 1);
    }
    wgmma_wait<0>(sums);
    ring.release(turn - 1);
    memory.outboxes[warp].send(sums, c,
                               {tile / across * 256 + rank * 128 + warp * 16, tile % across * 256});
  }
  memory.outboxes[warp].finish();
}

DeviceBuffer<int> reference_histogram(const unsigned* device_keys, int count) {
  std::vector<unsigned> keys(count);
  CUDA_CHECK(
      cudaMemcpy(keys.data(), device_keys, count * sizeof(unsigned), cudaMemcpyDeviceToHost));
  std::vector<int> histogram(bins);
  for (const unsigned key : keys) ++histogram[key % bins];
  return upload(histogram);
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float *in = trial.a, *out = trial.out;

  const int count = trial.size(1 << 24, 20000);
  const auto reference = reference_histogram(trial.keys, count);
  const int* expected = reference.data();
  int* histogram = as<int>(out);
  allow_shared_bytes(distributed_histogram, sizeof(OwnBins));
  trial(
      "histogram in a cluster",
      [&] {
        clear(histogram, bins * sizeof(int));
        distributed_histogram<<<trial.size(256, 8), 512, sizeof(OwnBins)>>>(trial.keys, count,
                                                                            histogram);
      },
      bins, [=] __device__(int i) { return histogram[i] == expected[i]; });

  const int rows = trial.size(768, 2), gap = 2039;  // between the outputs that are checked
  trial(
      "RMS normalisation in a cluster",
      [&] { normalise_long_rows<<<8 * rows, 256>>>(as<float4>(in), as<float4>(out)); },
      rows * row_length / gap,
      [=] __device__(int i) {
        const float* row = in + i * gap / row_length * row_length;
        return is_near(out[i * gap], in[i * gap] / sqrt(dot(row, row, row_length) / row_length));
      });

  const int side = trial.size(5120, 512), depth = trial.size(2048, 192), step = 251;
  const auto operands = random_array<half>(2 * side * depth, 0.5F, 1);
  const half *a = operands.data(), *b = a + side * depth, *c = as<half>(out);
  const auto a_map = tensor_map<128>(a, side, depth), b_map = tensor_map<128>(b, side, depth),
             c_map = tensor_map<Outbox::rows>(c, side, side);
  allow_shared_bytes(multicast_product, sizeof(ProductMemory));
  trial(
      "persistent product with multicast",
      [&] {
        multicast_product<<<trial.size(132, 4), 384, sizeof(ProductMemory)>>>(a_map, b_map, c_map,
                                                                              side, depth);
      },
      side * side / step,
      [=] __device__(int i) {
        const int row = i * step / side, column = i * step % side;
        return is_near(__half2float(c[i * step]), dot(a + row * depth, b + column * depth, depth),
                       2e-3);
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
