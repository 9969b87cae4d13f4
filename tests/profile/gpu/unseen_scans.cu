// Single-pass scans. A block waits only for a lower ticket, or for a limited time, so none can
// hang.
#include <cuda/atomic>

#include "checked_trials.cuh"
#include "collectives.cuh"

enum Status : unsigned { empty, aggregate, inclusive };
using Word = unsigned long long;  // a status above a value
using AtomicWord = cuda::atomic_ref<Word, cuda::thread_scope_device>;

__device__ Word pack(Status status, unsigned value) { return Word{status} << 32 | value; }
__device__ bool is_head(unsigned key) { return key % 3000 == 0; }

__device__ unsigned broadcast(unsigned value_of_thread_0) {
  __shared__ unsigned slot;
  __syncthreads();  // everybody has read the last value
  if (threadIdx.x == 0) slot = value_of_thread_0;
  __syncthreads();  // the new value is there
  return slot;
}

__device__ int take_ticket(unsigned* tickets) {
  return broadcast(threadIdx.x == 0 ? atomicAdd(tickets, 1) : 0);
}

// Gives the sum over the earlier threads of the block, and the sum over all in `total`.
__device__ unsigned block_prefix(unsigned value, unsigned& total) {
  __shared__ unsigned warp_totals[32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned sum = value;
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned other = __shfl_up_sync(~0U, sum, step);
    if (lane >= step) sum += other;
  }
  if (lane == 31) warp_totals[warp] = sum;
  __syncthreads();  // every warp's total is there
  const unsigned part = lane < blockDim.x / 32 ? warp_totals[lane] : 0;
  total = warp_sum(part);
  return warp_sum(lane < warp ? part : 0) + sum - value;
}

__global__ void serial_relay(const unsigned* in, unsigned* out, unsigned* tickets,
                             volatile unsigned* flags, volatile unsigned* sums) {
  const int tile = take_ticket(tickets), i = tile * blockDim.x + threadIdx.x;
  unsigned total, before = 0;
  const unsigned value = in[i], prefix = block_prefix(value, total);
  if (threadIdx.x == 0) {
    if (tile > 0) {
      while (flags[tile - 1] == empty) continue;
      __threadfence();  // the sum is read after its flag
      before = sums[tile - 1];
    }
    sums[tile] = before + total;
    __threadfence();  // the sum is written before its flag
    flags[tile] = inclusive;
  }
  out[i] = broadcast(before) + prefix + value;
}

// Each thread scans eight neighbours. A tile has one slot in `sums` for each status but `empty`.
__global__ void thread_look_back(const unsigned* in, unsigned* out, unsigned* tickets,
                                 unsigned* flags, volatile unsigned* sums) {
  const int tile = take_ticket(tickets), first = (tile * blockDim.x + threadIdx.x) * 8;
  const auto publish = [=](Status status, unsigned sum) {
    sums[2 * tile + status - 1] = sum;
    __threadfence();  // the sum is written before its flag
    atomicExch(&flags[tile], status);
  };
  unsigned values[8], sum = 0, total, before = 0;
  for (int j = 0; j < 8; ++j) values[j] = sum += in[first + j];
  const unsigned prefix = block_prefix(sum, total);
  if (threadIdx.x == 0) {
    publish(aggregate, total);
    unsigned status = empty;
    for (int other = tile - 1; other >= 0 && status != inclusive; --other) {
      while ((status = atomicAdd(&flags[other], 0)) == empty) continue;
      __threadfence();  // the sum is read after its flag
      before += sums[2 * other + status - 1];
    }
    publish(inclusive, before + total);
  }
  before = broadcast(before) + prefix;
  for (int j = 0; j < 8; ++j) out[first + j] = before + values[j];
}

// The first warp reads 32 earlier tiles at a time. Every thread gets the sum of all earlier tiles.
template <int sleep_nanoseconds>
__device__ unsigned look_back(Word* words, int tile, unsigned total) {
  constexpr auto relaxed = cuda::memory_order_relaxed;
  const int lane = threadIdx.x;
  unsigned before = 0;
  if (lane < 32) {
    if (lane == 0) AtomicWord(words[tile]).store(pack(aggregate, total), relaxed);
    unsigned finished = 0;
    for (int other = tile - 1 - lane; finished == 0; other -= 32) {
      Word word = pack(inclusive, 0);
      while (other >= 0 && (word = AtomicWord(words[other]).load(relaxed)) >> 32 == empty)
        if (sleep_nanoseconds > 0) __nanosleep(sleep_nanoseconds);
      finished = __ballot_sync(~0U, word >> 32 == inclusive);
      before += warp_sum<32, unsigned>(finished == 0 || lane < __ffs(finished) ? word : 0);
    }
    if (lane == 0) AtomicWord(words[tile]).store(pack(inclusive, before + total), relaxed);
  }
  return broadcast(before);
}

__global__ void warp_look_back(const uint4* in, uint4* out, unsigned* tickets, Word* words) {
  const int tile = take_ticket(tickets), first = (tile * blockDim.x + threadIdx.x) * 4;
  uint4 values[4];
  unsigned sum = 0, total;
  for (int j = 0; j < 4; ++j) {
    const uint4 v = in[first + j];
    values[j] = {sum += v.x, sum += v.y, sum += v.z, sum += v.w};
  }
  sum = block_prefix(sum, total);
  sum += look_back<0>(words, tile, total);
  for (int j = 0; j < 4; ++j)
    out[first + j] = {values[j].x + sum, values[j].y + sum, values[j].z + sum, values[j].w + sum};
}

// There are no tickets, so a thread that waits too long adds up the missing tile itself.
__global__ void gather_all_totals(const unsigned* in, unsigned* out, volatile Word* words) {
  constexpr int items = 15, tile_size = 256 * items;  // an odd number avoids bank conflicts
  __shared__ unsigned tile[tile_size];
  for (int i = threadIdx.x; i < tile_size; i += 256) tile[i] = in[blockIdx.x * tile_size + i];
  __syncthreads();  // the tile is full
  unsigned *mine = tile + threadIdx.x * items, sum = 0, total, before = 0;
  for (int j = 0; j < items; ++j) mine[j] = sum += mine[j];
  const unsigned prefix = block_prefix(sum, total);
  if (threadIdx.x == 0) words[blockIdx.x] = pack(aggregate, total);
  for (int j = 0; j < items; ++j) mine[j] += prefix;
  for (unsigned other = threadIdx.x; other < blockIdx.x; other += 256) {
    Word word = 0;
    for (int polls = 0; word == 0 && polls < 10000; ++polls) word = words[other];
    before += word;
    for (int i = 0; word == 0 && i < tile_size; ++i) before += in[other * tile_size + i];
  }
  before = block_sum(before);  // its barrier also publishes the tile
  for (int i = threadIdx.x; i < tile_size; i += 256)
    out[blockIdx.x * tile_size + i] = tile[i] + before;
}

// Blocks take tickets until none is left. A tile with a head need not wait before it publishes.
__global__ void segmented_scan(const unsigned* in, unsigned* out, unsigned* tickets,
                               volatile Word* words, int tiles) {
  __shared__ unsigned sums[512];
  __shared__ bool heads[512];
  const int self = threadIdx.x;
  for (int tile; (tile = take_ticket(tickets)) < tiles;) {
    unsigned sum = sums[self] = in[tile * 512 + self], before = 0;
    bool has_head = heads[self] = is_head(sum);
    for (int step = 1; step < 512; step *= 2) {
      __syncthreads();  // the last step is written
      if (self >= step && !has_head) sum += sums[self - step], has_head = heads[self - step];
      __syncthreads();  // the last step is read
      sums[self] = sum, heads[self] = has_head;
    }
    __syncthreads();  // the tile's total is there
    if (self == 0) {
      words[tile] = pack(heads[511] ? inclusive : aggregate, sums[511]);
      Word word = 0;
      for (int other = tile - 1; other >= 0 && word >> 32 != inclusive; --other) {
        while ((word = words[other]) == 0) continue;
        before += word;
      }
      if (!heads[511]) words[tile] = pack(inclusive, before + sums[511]);
    }
    before = broadcast(before);
    out[tile * 512 + self] = has_head ? sum : sum + before;
  }
}

__global__ void keep_positive(const float4* in, float* out, unsigned* tickets, Word* words) {
  __shared__ float kept[4 * 512];
  const int tile = take_ticket(tickets);
  const float4 four = in[tile * 512 + threadIdx.x];
  const float values[4] = {four.x, four.y, four.z, four.w};
  unsigned count = 0, total;
  for (float value : values) count += value > 0;
  unsigned place = block_prefix(count, total);
  for (float value : values)
    if (value > 0) kept[place++] = value;
  out += look_back<100>(words, tile, total);  // its barrier also publishes `kept`
  for (unsigned i = threadIdx.x; i < total; i += 512) out[i] = kept[i];
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  unsigned *in = trial.keys, *out = as<unsigned>(trial.out), *sums = as<unsigned>(trial.a);
  unsigned *tickets = as<unsigned>(trial.b), *flags = tickets + 32;
  Word* words = as<Word>(flags);
  const auto reset = [=](int tiles) { clear(tickets, (16 + tiles) * sizeof(Word)); };
  const auto is_scan = [=] __device__(int i) { return out[i] == (i > 0 ? out[i - 1] : 0) + in[i]; };

  int tiles = trial.size(640, 4);
  trial(
      "serial relay",
      [&] {
        reset(tiles);
        serial_relay<<<tiles, 1024>>>(in, out, tickets, flags, sums);
      },
      tiles * 1024, is_scan);
  tiles = trial.size(6000, 5);
  trial(
      "look-back by a thread with fences",
      [&] {
        reset(tiles);
        thread_look_back<<<tiles, 256>>>(in, out, tickets, flags, sums);
      },
      tiles * 2048, is_scan);
  tiles = trial.size(16384, 3);
  trial(
      "look-back by a warp with packed words",
      [&] {
        reset(tiles);
        warp_look_back<<<tiles, 256>>>(as<uint4>(in), as<uint4>(out), tickets, words);
      },
      tiles * 4096, is_scan);
  tiles = trial.size(4000, 3);
  trial(
      "every block gathers all earlier totals",
      [&] {
        reset(tiles);
        gather_all_totals<<<tiles, 256>>>(in, out, words);
      },
      tiles * 3840, is_scan);
  tiles = trial.size(20000, 16);
  trial(
      "segmented scan by persistent blocks",
      [&] {
        reset(tiles);
        segmented_scan<<<trial.size(396, 3), 512>>>(in, out, tickets, words, tiles);
      },
      tiles * 512,
      [=] __device__(int i) {
        return out[i] == (i > 0 && !is_head(in[i]) ? out[i - 1] : 0) + in[i];
      });

  tiles = trial.size(10000, 4);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the data must be repeatable
  std::vector<float> values(tiles * 2048), positive;
  for (float& value : values) {
    value = random() * 0x1p-32F - 0.7F;
    if (value > 0) positive.push_back(value);
  }
  auto input = upload(values), reference = upload(positive);
  float *kept = trial.out, *expected = reference.data();
  trial(
      "compaction with a sleeping look-back",
      [&] {
        reset(tiles);
        keep_positive<<<tiles, 512>>>(as<float4>(input.data()), kept, tickets, words);
      },
      static_cast<int>(positive.size()), [=] __device__(int i) { return kept[i] == expected[i]; });
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
