#include "common/simulator/isa/instructions/products.hpp"

#include <algorithm>

namespace sim {
namespace {

struct Factors {
  const Plane* a;
  const Plane* b;
  int tiles_down;
  int tiles_across;
  int tiles_deep;
  int run;
};

// Adds to four rows of a tile, from `top` on. Their sums are few enough to stay in the processor's
// registers. One plane of `tile` has the even columns, and the next has the odd ones.
template <typename Add>
[[gnu::always_inline]] inline void add_to_rows(const Factors& factors, int down, int across,
                                               int top, Plane* tile, Add add) {
  const auto at = [](const Plane& plane, int index) -> const Quad& {
    return *reinterpret_cast<const Quad*>(&plane.values[4 * index]);
  };
  Quad sums[8];
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) sums[i] = at(tile[i % 2], top + i / 2);
  for (int deep = 0; deep < factors.tiles_deep; ++deep) {
    const Plane* a = factors.a + (deep * factors.tiles_down + down) * factors.run;
    const Plane* b = factors.b + (across * factors.tiles_deep + deep) * factors.run;
    for (int seat = 0; seat < 4; ++seat) {
      for (int element = 0; element < factors.run; ++element) {
        const double* column = &a[element].values[4 * top + seat];
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i)
          add(sums[i], column[i / 2 * 4], at(b[element], 2 * seat + i % 2));
      }
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i)
    *reinterpret_cast<Quad*>(&tile[i % 2].values[4 * (top + i / 2)]) = sums[i];
}

template <typename Add>
[[gnu::always_inline]] inline void add_to_tiles(const Factors& factors, Plane* sums, Add add) {
  for (int across = 0; across < factors.tiles_across; ++across) {
    for (int down = 0; down < factors.tiles_down; ++down, sums += 2) {
      for (int top = 0; top < 8; top += 4) add_to_rows(factors, down, across, top, sums, add);
    }
  }
}

// A double holds the product of any narrower factors exactly, so the sum need not be fused.
SIM_VECTORISED void add_exact_products(const Factors& factors, Plane* sums) {
  add_to_tiles(factors, sums, [](Quad& sum, double x, const Quad& y) { sum += x * y; });
}

void add_fused_products(const Factors& factors, Plane* sums) {
  add_to_tiles(factors, sums, [](Quad& sum, double x, const Quad& y) {
    for (int i = 0; i < 4; ++i) sum[i] = std::fma(x, y[i], sum[i]);
  });
}

void add_differences(const Factors& factors, Plane* sums) {
  add_to_tiles(factors, sums, [](Quad& sum, double x, const Quad& y) { sum += (x - y) * (x - y); });
}

}  // namespace

void gather_warp(Decoder& decoder) {
  decoder.emit([all = Collective{WarpCall::Kind::matrix, decoder.constant<u32>(all_lanes)}](
                   Warp& warp, Lanes lanes) { warp.meet(all, lanes); });
}

void MatrixProduct::compute(Warp& warp, Lanes lanes) const {
  Planes left;
  Planes right;
  Planes sums;
  a.gather(warp, left);
  b.gather(warp, right);
  c.gather(warp, sums);
  const Factors factors{
      left.data(), right.data(), a.rows() / 8, b.rows() / 8, a.columns() / 4 / a.run(), a.run()};
  if (counts_differences) {
    add_differences(factors, sums.data());
  } else if (a.bits() == 64) {
    add_fused_products(factors, sums.data());
  } else {
    add_exact_products(factors, sums.data());
  }
  for (int i = 0; saturates && i < d.elements(); ++i) {
    for (double& sum : sums[i].values) sum = std::clamp<double>(sum, INT32_MIN, INT32_MAX);
  }
  d.scatter(warp, lanes, sums);
}

}  // namespace sim
