// fast_attention, with the ideas of FlashAttention-3. One block stays on each
// multiprocessor. In it, one thread copies tiles into rings, and two warpgroups
// take 64 queries each. The exponentials take half as long as the products. So
// a warpgroup starts on the softmax of each tile of keys while the tensor cores
// still multiply the values of the tile before.
#include <cmath>

#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

namespace workbook {
namespace {

constexpr int tile = 128;  // queries, or keys
constexpr int box_width = Box<__half, tile>::columns;
constexpr int consumer_warps = tile / 16;
constexpr int consumers = consumer_warps * warp_size;
constexpr int block_size = consumers + warpgroup_size;

template <int width>
using Tile = Box<__half, tile>[width / box_width];

template <int width>
struct Shared {
  Ring<Tile<width>, 1> q;
  Ring<Tile<width>, 2> k, v;
  Outbox outboxes[consumer_warps];
};

struct Maps {
  CUtensorMap q, k, v, out;
};

// A tile of queries. It goes through its keys from the last tile to the first,
// so that only the first round needs a mask.
struct Job {
  int head;
  int top;
  int rounds;
};

struct Problem {
  int heads;
  int length;
  bool causal;
  int run;  // how many neighbouring jobs go to the same block

  // Calls work(job) for each of this block's jobs. A head's tiles come in the
  // order last, first, last but one, second and so on. So under the mask, runs
  // of two have equal work.
  template <typename Work>
  __device__ void for_each_job(Work work) const {
    const int tiles = ceil_div(length, tile);
    for (int job = blockIdx.x * run; job < heads * tiles;) {
      const int i = job % tiles;
      const int place = i % 2 == 0 ? tiles - 1 - i / 2 : i / 2;
      work(Job{job / tiles, place * tile, causal ? place + 1 : tiles});
      if (++job % run == 0) job += (gridDim.x - 1) * run;
    }
  }
};

template <int width>
__device__ void produce(Shared<width>& shared, const Maps& maps,
                        Problem problem) {
  unsigned q_turn = 0;
  unsigned turn = 0;
  problem.for_each_job([&](Job job) {
    const auto rows_of = [&](const CUtensorMap& map, int top) {
      return [&, top](Tile<width>& boxes, Barrier& full) {
        for (int b = 0; b < width / box_width; ++b) {
          load_box(boxes[b], map, {top, b * box_width, job.head}, full);
        }
      };
    };
    shared.q.fill(q_turn++, rows_of(maps.q, job.top));
    for (int round = job.rounds - 1; round >= 0; --round, ++turn) {
      shared.k.fill(turn, rows_of(maps.k, round * tile));
      shared.v.fill(turn, rows_of(maps.v, round * tile));
    }
  });
}

// A warp's 16 queries, and their online softmax. A lane has a part in two of
// the rows: element `e` of a fragment is in row `e / 2`.
template <int width>
struct Strip {
  const float scale = log2_e / sqrtf(width);  // of the scores, for base 2

  FragmentA queries[width / 16];
  Sums scores[tile / 8] = {};
  FragmentA weights[tile / 16];
  Sums sums[width / 8] = {};
  float shifts[2] = {-INFINITY, -INFINITY};  // a weight is 2^(score - shift)
  float totals[2] = {};                      // of this lane's weights
  float shrinks[2];                          // factors for settle() to apply

  __device__ void load_queries(Tile<width>& q, int top) {
    const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
    for (int c = 0; c < width; c += 16) {
      queries[c / 16] = load_matrices(
          q[c / box_width].at(top + lane % 16, c % box_width + lane / 16 * 8));
    }
  }

  // Starts scores = Q × Kᵀ.
  __device__ void start_scores(const Tile<width>& k) {
    wgmma_fence(scores, queries);
#pragma unroll
    for (int c = 0; c < width; c += 16) {
      wgmma<Layout::n_by_k>(scores, queries[c / 16],
                            describe(k[c / box_width], 0, c % box_width),
                            c > 0);
    }
    wgmma_commit();
  }

  // Starts sums += weights × V.
  __device__ void start_values(const Tile<width>& v) {
    wgmma_fence(sums, weights);
#pragma unroll
    for (int key = 0; key < tile; key += 16) {
      wgmma<Layout::k_by_n>(sums, weights[key / 16], describe(v[0], key, 0));
    }
    wgmma_commit();
  }

  // Sets the scores of the keys that a query may not see to -infinity.
  __device__ void mask(int first_query, int first_key, Problem problem) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      const int query = first_query + row_of_sum(e);
      const int end = problem.causal ? query + 1 : problem.length;
      const int visible = end - first_key - column_of_sum(e);
#pragma unroll
      for (int j = 0; j < tile / 8; ++j) {
        if (8 * j >= visible) scores[j][e] = -INFINITY;
      }
    }
  }

  // Takes the exponentials of the scores. A product may still be using
  // `weights` and `sums`, so it leaves those to settle().
  __device__ void weigh() {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float largest = -INFINITY;
#pragma unroll
      for (int j = 0; j < tile / 8; ++j) {
        largest =
            fmaxf(largest, fmaxf(scores[j][2 * row], scores[j][2 * row + 1]));
      }
      // Every query sees the first key of its first round, so this is finite.
      const float raised = fmaxf(shifts[row], warp_max<4>(largest) * scale);
      shrinks[row] = fast_exp2(shifts[row] - raised);
      shifts[row] = raised;
      totals[row] *= shrinks[row];
    }
#pragma unroll
    for (int j = 0; j < tile / 8; ++j) {
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        scores[j][e] = fast_exp2(scores[j][e] * scale - shifts[e / 2]);
        totals[e / 2] += scores[j][e];
      }
    }
  }

  __device__ void scale_sums(const float (&factors)[2]) {
#pragma unroll
    for (int j = 0; j < width / 8; ++j) {
#pragma unroll
      for (int e = 0; e < 4; ++e) sums[j][e] *= factors[e / 2];
    }
  }

  __device__ void settle() {
    scale_sums(shrinks);
#pragma unroll
    for (int j = 0; j < tile / 16; ++j) {
      weights[j] = round_sums(scores[2 * j], scores[2 * j + 1]);
    }
  }
};

template <int width>
__device__ void consume(Shared<width>& shared, const CUtensorMap& out,
                        Problem problem, int warp) {
  unsigned q_turn = 0;
  unsigned turn = 0;
  problem.for_each_job([&](Job job) {
    const int first_query = job.top + 16 * warp;
    Strip<width> strip;
    strip.load_queries(shared.q.acquire(q_turn), 16 * warp);
    fence_async_proxy();  // a copy will overwrite what we have just loaded
    shared.q.release(q_turn++);

    strip.start_scores(shared.k.acquire(turn));
    wgmma_wait<0>(strip.scores);
    shared.k.release(turn);
    strip.mask(first_query, (job.rounds - 1) * tile, problem);
    strip.weigh();
    strip.settle();

    for (int round = 1; round < job.rounds; ++round, ++turn) {
      strip.start_scores(shared.k.acquire(turn + 1));
      strip.start_values(shared.v.acquire(turn));
      wgmma_wait<1>(strip.scores);
      shared.k.release(turn + 1);
      strip.weigh();
      wgmma_wait<0>(strip.sums, strip.weights, strip.scores);
      shared.v.release(turn);
      strip.settle();
    }

    strip.start_values(shared.v.acquire(turn));
    const float shares[] = {1 / warp_sum<4>(strip.totals[0]),
                            1 / warp_sum<4>(strip.totals[1])};
    wgmma_wait<0>(strip.sums, strip.weights);
    shared.v.release(turn++);
    strip.scale_sums(shares);
    shared.outboxes[warp].send(strip.sums, out, {first_query, 0, job.head});
  });
  shared.outboxes[warp].finish();
}

template <int width>
__global__ void __launch_bounds__(block_size, 1)
    attend(const __grid_constant__ Maps maps, Problem problem) {
  auto& shared = dynamic_shared<Shared<width>>();
  if (threadIdx.x == 0) {
    shared.q.init(consumer_warps);
    shared.k.init(consumer_warps);
    shared.v.init(consumer_warps);
    publish_barriers();
  }
  __syncthreads();  // no thread may use a barrier before it exists

  // The producer's warpgroup hands its registers to the consumers.
  const int warp = uniform_warp();
  if (warp >= consumer_warps) {
    give_up_registers<40>();
    if (threadIdx.x == consumers) produce(shared, maps, problem);
  } else {
    take_registers<232>();
    consume(shared, maps.out, problem, warp);
  }
}

}  // namespace

void hopper_attention(const __half* q, const __half* k, const __half* v,
                      __half* out, int heads, int length, int width,
                      bool causal, cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const Maps maps{tensor_map<tile>(q, length, width, heads),
                  tensor_map<tile>(k, length, width, heads),
                  tensor_map<tile>(v, length, width, heads),
                  tensor_map<Outbox::rows>(out, length, width, heads)};
  const int jobs = heads * ceil_div(length, tile);
  const int blocks = min(jobs, multiprocessor_count());
  const int run = causal && jobs > blocks ? 2 : 1;
  const auto kernel = width == 64 ? attend<64> : attend<128>;
  const int bytes = width == 64 ? sizeof(Shared<64>) : sizeof(Shared<128>);
  allow_shared_bytes(kernel, bytes);
  kernel<<<blocks, block_size, bytes, stream>>>(
      maps, Problem{heads, length, causal, run});
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
