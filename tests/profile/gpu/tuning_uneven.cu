// More kernels that the model was developed on: blocks that differ, or that wait for each other.
#include <cmath>

#include "checked_trials.cuh"

namespace {

using Status = unsigned long long;
constexpr Status own = Status{1} << 32;
constexpr Status running = Status{2} << 32;

enum class Way { relay, relay_with_fences, one_thread, one_warp };

// Every lane of the first warp calls this. Lane 0 gets the sum of the earlier tiles.
template <Way way>
__device__ unsigned earlier_sum(volatile Status* status, int tile, int first, unsigned total) {
  const int lane = threadIdx.x;
  unsigned carry = 0;
  if (way != Way::one_warp && lane != 0) return 0;
  if (way == Way::relay_with_fences) {
    while (tile > first && status[2 * tile - 2] == 0) continue;
    __threadfence();
    carry = tile > first ? status[2 * tile - 1] : 0;
    status[2 * tile + 1] = carry + total;
    __threadfence();
    status[2 * tile] = 1;
    return carry;
  }
  if (way != Way::relay && lane == 0) status[tile] = own | total;
  for (int t = tile - 1; t >= first; t -= way == Way::one_warp ? 32 : 1) {
    Status seen = t - lane >= first ? 0 : running;
    while (seen == 0) seen = status[t - lane];
    unsigned part = seen;
    unsigned done = seen >= running;
    if (way == Way::one_warp) {
      done = __ballot_sync(~0U, done);
      if (done != 0 && lane >= __ffs(done)) part = 0;
      for (int gap = 16; gap > 0; gap /= 2) part += __shfl_down_sync(~0U, part, gap);
    }
    carry += part;
    if (done != 0) break;
  }
  if (lane == 0) status[tile] = running | (carry + total);
  return carry;
}

template <Way way, int each>
__global__ void add_earlier_tiles(const unsigned* in, unsigned* out, Status* status, int in_row) {
  __shared__ int tile;
  __shared__ unsigned total;
  if (threadIdx.x == 0) tile = atomicAdd(status, 1), total = 0;
  __syncthreads();
  const int first = tile * blockDim.x * each + threadIdx.x;
  unsigned values[each];
  unsigned sum = 0;
  for (int i = 0; i < each; ++i) values[i] = sum += in[first + i * blockDim.x];
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x < 32) sum = earlier_sum<way>(status + 16, tile, tile - tile % in_row, total);
  __syncthreads();
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  for (int i = 0; i < each; ++i) out[first + i * blockDim.x] = values[i] + total;
}

template <Way way, int each>
auto tile_sums(const Trials& trial, int tiles, int block_size, int in_row = n) {
  return [=, in = trial.keys, out = as<unsigned>(trial.out), status = as<Status>(trial.b)] {
    clear(status, (2 * tiles + 16) * sizeof(Status));
    add_earlier_tiles<way, each><<<tiles, block_size>>>(in, out, status, in_row);
  };
}

template <int lanes>
__global__ void sum_rows(const int* starts, const unsigned* columns, const float* values,
                         const float* x, float* y, unsigned mask) {
  const int row = thread_x() / lanes;
  float sum = 0;
  for (int j = starts[row] + threadIdx.x % lanes; j < starts[row + 1]; j += lanes)
    sum += values[j] * x[columns[j] & mask];
  for (int gap = lanes / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);
  if (threadIdx.x % lanes == 0) y[row] = sum;
}

__global__ void sum_neighbours(const int* starts, const unsigned* columns, const float* x, float* y,
                               unsigned mask) {
  float sum = 0;
  for (int j = starts[blockIdx.x]; j < starts[blockIdx.x + 1]; ++j)
    sum += x[(columns[j] & mask) * blockDim.x + threadIdx.x];
  y[thread_x()] = sum;
}

__global__ void add_to_rows(const float* values, float* y, int length) {
  atomicAdd(&y[thread_x() / length], values[thread_x()]);
}

// The lengths of the rows follow a power law, from `least` up to `most`.
workbook::DeviceBuffer<int> starts_of(int rows, double least, double most, double power) {
  std::mt19937 random(rows);
  std::vector starts{0};
  for (int row = 0; row < rows; ++row) {
    const double length = least * std::pow((random() + 1.0) * 0x1p-32, -1 / power);
    starts.push_back(starts.back() + static_cast<int>(std::min(most, length)));
  }
  return upload(starts);
}

__global__ void triangle(float* out, bool is_longest_first) {
  float sum = threadIdx.x;
  for (int t = 0; t <= (is_longest_first ? gridDim.y - blockIdx.y : blockIdx.y); ++t)
    for (int i = 0; i < 512; ++i) sum = sum * 0.5F + t;
  out[blockIdx.y * threads_in_grid() + thread_x()] = sum;
}

__global__ void copy_from_queue(const float4* in, float4* out, int* tickets, int tiles) {
  __shared__ int tile;
  while (true) {
    __syncthreads();
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();
    if (tile >= tiles) return;
    for (int i = 0; i < 1024; i += 256)
      out[tile * 1024 + i + threadIdx.x] = in[tile * 1024 + i + threadIdx.x];
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Trials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  unsigned* keys = trial.keys;
  const auto skewed_rows = starts_of(1 << 19, 6, 8192, 1.5);
  const auto mild_rows = starts_of(1 << 18, 24, 512, 3);
  const auto short_rows = starts_of(1 << 20, 4, 16, 3);
  const int* skewed = skewed_rows.data();
  const int* mild = mild_rows.data();
  const int* brief = short_rows.data();

  // clang-format off
  trial("skewed rows by threads", [=] { sum_rows<1><<<2048, 256>>>(skewed, keys, a, b, out, (1 << 19) - 1); });
  trial("skewed rows by 4 lanes", [=] { sum_rows<4><<<8192, 256>>>(skewed, keys, a, b, out, (1 << 19) - 1); });
  trial("skewed rows by warps", [=] { sum_rows<32><<<65'536, 256>>>(skewed, keys, a, b, out, (1 << 19) - 1); });
  trial("mild rows by threads", [=] { sum_rows<1><<<2048, 128>>>(mild, keys, a, b, out, (1 << 18) - 1); });
  trial("mild rows by 16 lanes", [=] { sum_rows<16><<<32'768, 128>>>(mild, keys, a, b, out, (1 << 14) - 1); });
  trial("short rows by threads", [=] { sum_rows<1><<<4096, 256>>>(brief, keys, a, b, out, (1 << 20) - 1); });
  trial("short rows of a wide matrix", [=] { sum_rows<8><<<32'768, 256>>>(brief, keys, a, b, out, (1 << 24) - 1); });
  trial("features of neighbours", [=] { sum_neighbours<<<1 << 16, 128>>>(mild, keys, b, out, (1 << 15) - 1); });
  trial("features of skewed neighbours", [=] { sum_neighbours<<<1 << 17, 64>>>(skewed, keys, b, out, (1 << 19) - 1); });
  trial("entries added to their rows", [=] { add_to_rows<<<32'768, 256>>>(a, out, 20); });
  trial("the longest blocks last", [=] { triangle<<<dim3(32, 64), 256>>>(out, false); });
  trial("the longest blocks first", [=] { triangle<<<dim3(32, 64), 256>>>(out, true); });
  trial("a copy from a queue", [=] { clear(b, 4), copy_from_queue<<<528, 256>>>(as<float4>(a), as<float4>(out), as<int>(b), n / 4096); });
  trial("relay", tile_sums<Way::relay, 16>(trial, 2048, 256));
  trial("relay of large blocks", tile_sums<Way::relay, 32>(trial, 512, 1024));
  trial("relay with fences", tile_sums<Way::relay_with_fences, 8>(trial, 1024, 256));
  trial("relays along rows", tile_sums<Way::relay, 8>(trial, 16'384, 256, 64));
  trial("one thread looks back from 1024", tile_sums<Way::one_thread, 4>(trial, 16'384, 256));
  trial("one thread looks back from 4096", tile_sums<Way::one_thread, 16>(trial, 8192, 256));
  trial("one thread looks back from 16384", tile_sums<Way::one_thread, 32>(trial, 4096, 512));
  trial("one thread looks back along rows", tile_sums<Way::one_thread, 8>(trial, 16'384, 256, 16));
  trial("a warp looks back from 256", tile_sums<Way::one_warp, 1>(trial, 65'536, 256));
  trial("a warp looks back from 1024", tile_sums<Way::one_warp, 4>(trial, 32'768, 256));
  trial("a warp looks back from 1024 threads", tile_sums<Way::one_warp, 2>(trial, 16'384, 1024));
  trial("a warp looks back from 4096", tile_sums<Way::one_warp, 16>(trial, 16'384, 256));
  trial("a warp looks back from 16384", tile_sums<Way::one_warp, 32>(trial, 4096, 512));
  // clang-format on
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
