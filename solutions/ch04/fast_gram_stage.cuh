// Step 2 of fast_gram: move runs of cases from X to shared memory.
#pragma once

#include "fast_gram_plan.cuh"

namespace workbook::gram_steps {

// X has at most 2^30 elements, so 32-bit indices do, and they save registers.
struct Matrix {
  const float* x;
  unsigned cases;
  unsigned variables;
};

// One run, turned so that a case is a line. A float4, or quad, then holds four
// of one thread's rows or columns. A line has the quads of the tile's rows and
// then those of its columns. On the diagonal they are the same, and come once.
template <typename P>
struct Stage {
  static constexpr int column_quads = P::diagonal ? 0 : P::tile / quad_size;
  static constexpr int quads = column_quads + P::tile / quad_size;

  // The extra quad starts each line in other banks than the line before.
  float4 lines[P::depth][quads + 1];

  // Which variable is in place k of a quad. Neighbouring threads get
  // neighbouring quads, and a thread's variables lie `threads` apart in X.
  __device__ static unsigned variable(Corner corner, unsigned quad, int k) {
    const bool is_row = quad < P::tile / quad_size;
    const unsigned threads = is_row ? P::down : P::across;
    const unsigned q = quad % (P::tile / quad_size);
    return (is_row ? corner.row : corner.column) + q % threads +
           (q / threads * quad_size + k) * threads;
  }
};

// Moves this block's share of the runs, one after another. A move has two
// halves, so that the block can multiply while the loads are under way.
template <typename P>
class Loader {
 public:
  __device__ Loader(Matrix m, Corner corner)
      : cases_left_(static_cast<int>(m.cases - blockIdx.y * P::depth)) {
    for (int q = 0; q < quads; ++q) {
      for (int k = 0; k < quad_size; ++k) {
        // Any variable will do beyond the last, as its sums are never stored.
        const unsigned v =
            min(Stage<P>::variable(corner, quad(q), k), m.variables - 1);
        from_[q][k] = m.x + (v * m.cases + blockIdx.y * P::depth + line(0));
      }
    }
  }

  __device__ bool has_more() const { return cases_left_ > 0; }

  // From X to registers. Single floats need no alignment, so an odd number of
  // cases costs little.
  __device__ void fetch() {
    if (cases_left_ >= P::depth) {
      fetch_first(P::depth);  // a constant, so the guards compile to nothing
    } else {
      fetch_first(cases_left_);
    }
    const int stride = gridDim.y * P::depth;
    cases_left_ -= stride;
    for (int q = 0; q < quads; ++q) {
      for (int k = 0; k < quad_size; ++k) from_[q][k] += stride;
    }
  }

  // From registers to shared memory.
  __device__ void store(Stage<P>& stage) const {
    for (int q = 0; q < quads; ++q) {
      for (int c = 0; c < lines; ++c) {
        stage.lines[line(c)][quad(q)] = held_[q][c];
      }
    }
  }

 private:
  // `lanes` neighbouring threads take neighbouring cases, as they lie in X.
  // Each thread moves `quads` quads of each of `lines` lines.
  static constexpr int lanes =
      P::depth < 2 * warp_size ? P::depth / 2 : warp_size;
  static constexpr int lines = P::depth / lanes;
  static constexpr int quads = Stage<P>::quads * lanes / block_size;

  __device__ static int line(int c) { return threadIdx.x % lanes + c * lanes; }
  __device__ static unsigned quad(int q) {
    return threadIdx.x % block_size / lanes + q * (block_size / lanes);
  }

  // Beyond the last case X counts as zeros, which add nothing to a sum.
  __device__ void fetch_first(int count) {
    for (int q = 0; q < quads; ++q) {
      for (int c = 0; c < lines; ++c) {
        const auto value = [&](int k) {
          return line(c) < count ? __ldg(from_[q][k] + c * lanes) : 0;
        };
        held_[q][c] = make_float4(value(0), value(1), value(2), value(3));
      }
    }
  }

  int cases_left_;
  const float* from_[quads][quad_size];
  float4 held_[quads][lines];
};

}  // namespace workbook::gram_steps
