// Kernels that move their data by bulk copies and tensor copies.
#include "hopper.cuh"

using namespace workbook;

__device__ void load_bulk(void* to, const void* from, int bytes, Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :
      : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)), "r"(bytes),
        "r"(shared_address(&barrier))
      : "memory");
}

__device__ void add_bulk(float* to, const void* from, int bytes) {
  asm volatile(
      "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;\n"
      "cp.async.bulk.commit_group;"
      :
      : "l"(__cvta_generic_to_global(to)), "r"(shared_address(from)), "r"(bytes)
      : "memory");
}

constexpr int chunk_size = 512;  // in float4s
struct Chunk {
  float4 x[chunk_size], y[chunk_size];
};
using ChunkRing = Ring<Chunk, 4>;

// Persistent blocks. One thread of the ninth warp keeps four chunks in flight for the other eight.
__global__ void streaming_axpy(float factor, const float4* x, const float4* y, float4* out,
                               int chunks) {
  auto& ring = dynamic_shared<ChunkRing>();
  set_up(ring, 8);
  unsigned turn = 0;
  if (threadIdx.x == 256) {
    for (int chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x)
      ring.fill(turn++, [&](Chunk& stage, Barrier& full) {
        load_bulk(stage.x, x + chunk * chunk_size, sizeof stage.x, full);
        load_bulk(stage.y, y + chunk * chunk_size, sizeof stage.y, full);
      });
  } else if (threadIdx.x < 256) {
    for (int chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x, ++turn) {
      const Chunk& stage = ring.acquire(turn);
      for (int i = threadIdx.x; i < chunk_size; i += 256) {
        const float4 u = stage.x[i], v = stage.y[i];
        out[chunk * chunk_size + i] = {factor * u.x + v.x, factor * u.y + v.y, factor * u.z + v.z,
                                       factor * u.w + v.w};
      }
      fence_async_proxy();
      ring.release(turn);
    }
  }
}

// A block of 64 x 4 threads makes 64 x 8 x 8 outputs from one box, which has zeros outside the
// volume. The halo along x is four wide, because a box must start at a multiple of 16 bytes.
__global__ void seven_point_stencil(const __grid_constant__ CUtensorMap in, float* out) {
  __shared__ __align__(128) float tile[10][10][72];
  __shared__ Barrier full;
  const int left = blockIdx.x * 64, top = blockIdx.y * 8, front = blockIdx.z * 8;
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    full.init(1);
    publish_barriers();
    full.arrive_and_expect(sizeof tile);
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4}], [%5];"
        :
        : "r"(shared_address(tile)), "l"(&in), "r"(left - 4), "r"(top - 1), "r"(front - 1),
          "r"(shared_address(&full))
        : "memory");
  }
  __syncthreads();  // the barrier is ready
  full.wait(0);
  const int width = gridDim.x * 64, height = gridDim.y * 8, x = threadIdx.x + 4;
  for (int y = threadIdx.y + 1; y <= 8; y += 4)
    for (int z = 1; z <= 8; ++z)
      out[((front + z - 1) * height + top + y - 1) * width + left + threadIdx.x] =
          tile[z][y][x - 1] + tile[z][y][x + 1] + tile[z][y - 1][x] + tile[z][y + 1][x] +
          tile[z - 1][y][x] + tile[z + 1][y][x] - 6 * tile[z][y][x];
}

// Four warps load one box of 32 x 32 floats, transpose it into another, and store that.
__global__ void transpose_boxes(const __grid_constant__ CUtensorMap in,
                                const __grid_constant__ CUtensorMap out) {
  __shared__ Box<float, 32> source, target;
  __shared__ Barrier full;
  const int top = blockIdx.y * 32, left = blockIdx.x * 32, lane = threadIdx.x % 32;
  set_up(full);
  if (threadIdx.x == 0) {
    full.arrive_and_expect(sizeof source);
    load_box(source, in, {top, left}, full);
  }
  full.wait(0);
  for (int row = threadIdx.x / 32; row < 32; row += 4)
    *target.at(lane, row) = *source.at(row, lane);
  fence_async_proxy();
  __syncthreads();  // the store reads what all the threads wrote
  if (threadIdx.x == 0) {
    store_box(target, out, {left, top});
    wait_for_stores<0>();
  }
}

constexpr int features = 256, tokens_per_warp = 8;

// The gradient of an embedding table. A warp scales a token's row into its one buffer, and adds
// that to a random row of the table with a bulk reduction.
__global__ void scatter_rows(const float4* gradients, const float* weights, const unsigned* keys,
                             float* table, unsigned table_rows) {
  __shared__ float4 buffers[8][features / 4];
  float4* buffer = buffers[threadIdx.x / 32];
  const int lane = threadIdx.x % 32, first = thread_x() / 32 * tokens_per_warp;
  for (int token = first; token < first + tokens_per_warp; ++token) {
    const float weight = weights[token];
    for (int i = lane; i < features / 4; i += 32) {
      const float4 v = gradients[token * (features / 4) + i];
      buffer[i] = {weight * v.x, weight * v.y, weight * v.z, weight * v.w};
    }
    fence_async_proxy();
    __syncwarp();  // the reduction reads what all the lanes wrote
    if (lane == 0) {
      add_bulk(table + keys[token] % table_rows * features, buffer, sizeof buffers[0]);
      wait_for_stores<0>();
    }
    __syncwarp();  // the buffer may be overwritten
  }
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float *a = trial.a, *b = trial.b, *out = trial.out;
  const unsigned* keys = trial.keys;

  const int chunks = trial.size(16384, 19);
  allow_shared_bytes(streaming_axpy, sizeof(ChunkRing));
  trial(
      "axpy with a ring of bulk copies",
      [&] {
        streaming_axpy<<<trial.size(264, 2), 288, sizeof(ChunkRing)>>>(
            3, as<float4>(a), as<float4>(b), as<float4>(out), chunks);
      },
      chunks * chunk_size * 4, [=] __device__(int i) { return is_near(out[i], 3 * a[i] + b[i]); });

  const int width = trial.size(384, 128), side = trial.size(256, 16);
  const auto volume = encode_map(a, {width, side, side}, {72, 10, 10}, CU_TENSOR_MAP_SWIZZLE_NONE);
  trial(
      "3-D stencil with a tensor copy",
      [&] {
        seven_point_stencil<<<dim3(width / 64, side / 8, side / 8), dim3(64, 4)>>>(volume, out);
      },
      width * side * side,
      [=] __device__(int i) {
        const int sizes[] = {width, side, side};
        double sum = -6.0 * a[i];
        int stride = 1;
        for (const int size : sizes) {
          if (i / stride % size > 0) sum += a[i - stride];
          if (i / stride % size < size - 1) sum += a[i + stride];
          stride *= size;
        }
        return is_near(out[i], sum);
      });

  const int rows = trial.size(4096, 64), columns = trial.size(6144, 96);
  const auto source = tensor_map<32>(a, rows, columns), target = tensor_map<32>(out, columns, rows);
  trial(
      "transpose with a tensor store",
      [&] { transpose_boxes<<<dim3(columns / 32, rows / 32), 128>>>(source, target); },
      rows * columns, [=] __device__(int i) { return out[i] == a[i % rows * columns + i / rows]; });

  const int tokens = trial.size(131072, 128), table_rows = trial.size(4096, 16);
  const int step = trial.size(251, 7);  // between the outputs that are checked
  trial(
      "scatter with bulk reductions",
      [&] {
        clear(out, sizeof(float) * table_rows * features);
        scatter_rows<<<tokens / (8 * tokens_per_warp), 256>>>(as<float4>(a), b, keys, out,
                                                              table_rows);
      },
      table_rows * features / step,
      [=] __device__(int i) {
        const unsigned row = i * step / features, feature = i * step % features;
        double sum = 0;
        for (int token = 0; token < tokens; ++token)
          if (keys[token] % table_rows == row) sum += b[token] * a[token * features + feature];
        return is_near(out[i * step], sum);
      });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
