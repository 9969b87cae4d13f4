// Scans in one pass that the model was developed on. The sums are inclusive, and wrap at 32 bits.
//
// A block takes its tile from a ticket, so every earlier tile has started. It publishes the tile's
// sum, and looks back over earlier tiles until one has published its prefix.
#include <cuda/atomic>

#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

__device__ unsigned warp_scan(unsigned value) {
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned lower = __shfl_up_sync(~0U, value, step);
    if (threadIdx.x % 32 >= step) value += lower;
  }
  return value;
}

enum class Has : unsigned { nothing, sum, prefix };

struct Status {
  Has has;
  unsigned value;
};

// A status is one atomic word, so its value needs no fence.
struct Chain {
  unsigned long long* ticket;
  unsigned long long* statuses;

  __device__ auto word(int tile) const {
    return cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>(statuses[tile]);
  }

  __device__ void publish(int tile, Has has, unsigned value) const {
    word(tile).store(static_cast<unsigned long long>(has) << 32 | value,
                     cuda::memory_order_relaxed);
  }

  __device__ Status wait_for(int tile) const {
    unsigned long long bits = 0;
    while (bits == 0) bits = word(tile).load(cuda::memory_order_relaxed);
    return {static_cast<Has>(bits >> 32), static_cast<unsigned>(bits)};
  }

  __device__ int take_tile() const {
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicAdd(ticket, 1);
    __syncthreads();  // the ticket is there
    return tile;
  }

  // The sum of the tiles from `first` up to `tile`. A whole warp looks at 32 tiles at a time.
  __device__ unsigned look_back(int tile, unsigned sum, int first = 0) const {
    const int lane = threadIdx.x % 32;
    if (lane == 0) publish(tile, Has::sum, sum);
    unsigned before = 0, prefixes = 0;
    for (int other = tile - 1 - lane; prefixes == 0; other -= 32) {
      const Status status = other < first ? Status{Has::prefix, 0} : wait_for(other);
      prefixes = __ballot_sync(~0U, status.has == Has::prefix);
      before += warp_sum(prefixes == 0 || lane < __ffs(prefixes) ? status.value : 0);
    }
    if (lane == 0) publish(tile, Has::prefix, before + sum);
    return before;
  }

  // The sum of everything before this warp, given the warp's own sum in its last lane.
  __device__ unsigned before_warp(int tile, unsigned sum) const {
    __shared__ unsigned sums[32];
    if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = sum;
    __syncthreads();  // every warp's sum is there
    if (threadIdx.x < 32) {
      const unsigned own = threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0;
      const unsigned scanned = warp_scan(own);
      sums[threadIdx.x] = look_back(tile, __shfl_sync(~0U, scanned, 31)) + scanned - own;
    }
    __syncthreads();  // the sums have become prefixes
    return sums[threadIdx.x / 32];
  }
};

// Hillis and Steele's scan, of one value per thread.
__device__ unsigned block_scan(unsigned value) {
  __shared__ unsigned values[1024];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    values[threadIdx.x] = value;
    __syncthreads();  // this step's values are there
    if (threadIdx.x >= step) value += values[threadIdx.x - step];
    __syncthreads();  // they may be overwritten
  }
  return value;
}

// Each tile waits for the prefix of the one before it.
__global__ void relay(const unsigned* in, unsigned* out, Chain chain) {
  __shared__ unsigned before;
  const int tile = chain.take_tile();
  const int i = tile * blockDim.x + threadIdx.x;
  const unsigned scanned = block_scan(in[i]);
  if (threadIdx.x == blockDim.x - 1) {
    before = tile > 0 ? chain.wait_for(tile - 1).value : 0;
    chain.publish(tile, Has::prefix, before + scanned);
  }
  __syncthreads();  // `before` is there
  out[i] = before + scanned;
}

__global__ void look_back_by_one_thread(const unsigned* in, unsigned* out, Chain chain) {
  __shared__ unsigned before;
  const int tile = chain.take_tile();
  const int i = tile * blockDim.x + threadIdx.x;
  const unsigned scanned = block_scan(in[i]);
  if (threadIdx.x == blockDim.x - 1) {
    chain.publish(tile, Has::sum, scanned);
    unsigned sum = 0;
    for (int other = tile - 1; other >= 0; --other) {
      const Status status = chain.wait_for(other);
      sum += status.value;
      if (status.has == Has::prefix) break;
    }
    chain.publish(tile, Has::prefix, sum + scanned);
    before = sum;
  }
  __syncthreads();  // `before` is there
  out[i] = before + scanned;
}

// Each thread has eight neighbouring elements.
__global__ void look_back_by_a_warp(const unsigned* in, unsigned* out, Chain chain) {
  const int tile = chain.take_tile();
  const int first = (tile * blockDim.x + threadIdx.x) * 8;
  unsigned sums[8], sum = 0;
  for (int i = 0; i < 8; ++i) sums[i] = sum += in[first + i];
  const unsigned scanned = warp_scan(sum);
  const unsigned before = chain.before_warp(tile, scanned) + scanned - sum;
  for (int i = 0; i < 8; ++i) out[first + i] = before + sums[i];
}

// Scans a warp's `count` runs of 32 vectors, and returns their sum.
template <int count>
__device__ unsigned load_and_scan(const uint4* in, uint4 (&vectors)[count]) {
  for (int i = 0; i < count; ++i) vectors[i] = in[i * 32];
  unsigned total = 0;
  for (uint4& v : vectors) {
    const unsigned scanned = total + warp_scan(v.x + v.y + v.z + v.w);
    v = {scanned - v.w - v.z - v.y, scanned - v.w - v.z, scanned - v.w, scanned};
    total = __shfl_sync(~0U, scanned, 31);
  }
  return total;
}

template <int count>
__device__ void add_and_store(const uint4 (&vectors)[count], unsigned before, uint4* out) {
  for (int i = 0; i < count; ++i) {
    const uint4 v = vectors[i];
    out[i * 32] = {v.x + before, v.y + before, v.z + before, v.w + before};
  }
}

__global__ void look_back_with_wide_loads(const uint4* in, uint4* out, Chain chain) {
  const int tile = chain.take_tile();
  const int first = (tile * blockDim.x + threadIdx.x / 32 * 32) * 8 + threadIdx.x % 32;
  uint4 vectors[8];
  const unsigned sum = load_and_scan(in + first, vectors);
  add_and_store(vectors, chain.before_warp(tile, sum), out + first);
}

// Each row has its own scan, and each warp has its own tile.
__global__ void scan_rows(const uint4* in, uint4* out, Chain chain, int tiles_per_row) {
  const int lane = threadIdx.x % 32;
  const int tile = chain.take_tile() * (blockDim.x / 32) + threadIdx.x / 32;
  uint4 vectors[4];
  const unsigned sum = load_and_scan(in + tile * 128 + lane, vectors);
  const unsigned before = chain.look_back(tile, sum, tile - tile % tiles_per_row);
  add_and_store(vectors, before, out + tile * 128 + lane);
}

__device__ bool is_kept(unsigned key) { return key % 4 == 0; }

// Lists the indices of the kept keys in order.
__global__ void compact(const unsigned* keys, int* indices, Chain chain) {
  const int tile = chain.take_tile();
  const int lane = threadIdx.x % 32;
  const int first = (tile * blockDim.x + threadIdx.x - lane) * 8 + lane;
  unsigned votes[8], count = 0;
  for (int i = 0; i < 8; ++i) {
    votes[i] = __ballot_sync(~0U, is_kept(keys[first + i * 32]));
    count += __popc(votes[i]);
  }
  unsigned at = chain.before_warp(tile, count);
  for (int i = 0; i < 8; ++i) {
    if (votes[i] >> lane & 1) indices[at + __popc(votes[i] & ((1U << lane) - 1))] = first + i * 32;
    at += __popc(votes[i]);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  unsigned* in = trial.keys;
  unsigned* out = as<unsigned>(trial.out);
  int* indices = as<int>(trial.out);
  const int count = trial.size(n, 1 << 19);
  constexpr int row = 1 << 15;
  const workbook::DeviceBuffer<unsigned long long> words(1 + count / 512);
  const auto new_chain = [&] {
    clear(words.data(), words.bytes());
    return Chain{words.data(), words.data() + 1};
  };
  const auto is_scan = [=] __device__(int i) { return out[i] == (i > 0 ? out[i - 1] : 0) + in[i]; };
  // Entry i must be the next kept key after entry i - 1. Unwritten entries are -1.
  const auto is_compact = [=] __device__(int i) {
    if (i > 0 && indices[i - 1] < 0) return indices[i] < 0;
    int next = i > 0 ? indices[i - 1] + 1 : 0;
    while (next < count / 2 && !is_kept(in[next])) ++next;
    return indices[i] == (next < count / 2 ? next : -1);
  };

  // clang-format off
  trial("scan by a relay", [&] { relay<<<count / 32 / 1024, 1024>>>(in, out, new_chain()); }, count / 32, is_scan);
  trial("look-back by one thread", [&] { look_back_by_one_thread<<<count / 8 / 512, 512>>>(in, out, new_chain()); }, count / 8, is_scan);
  trial("look-back by a warp", [&] { look_back_by_a_warp<<<count / 2 / 2048, 256>>>(in, out, new_chain()); }, count / 2, is_scan);
  trial("look-back with wide loads", [&] { look_back_with_wide_loads<<<count / 8192, 256>>>(as<uint4>(in), as<uint4>(out), new_chain()); }, count, is_scan);
  trial("look-back along rows", [&] { scan_rows<<<count / 2 / 2048, 128>>>(as<uint4>(in), as<uint4>(out), new_chain(), row / 512); },
        count / 2, [=] __device__(int i) { return out[i] == (i % row > 0 ? out[i - 1] : 0) + in[i]; });
  trial("compaction by look-back", [&] { compact<<<count / 2 / 4096, 512>>>(in, indices, new_chain()); }, count / 2, is_compact);
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
