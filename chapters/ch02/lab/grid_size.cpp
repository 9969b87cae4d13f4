// A grid-stride loop works with any number of blocks. How many does it need?
#include <algorithm>

#include "chapters/ch02/contract.hpp"
#include "chapters/ch02/lab/addition.hpp"
#include "common/cuda/grid.hpp"

namespace ch02 {
namespace {

using namespace lab;

constexpr int block_size = 256;

template <typename T>
void measure() {
  const std::size_t n = fitting(1 << 26, Addition<T>::bytes_each);
  const Addition<T> sum(n);
  for (std::size_t blocks = 4; blocks * block_size <= n; blocks *= 2) {
    const auto add = [=](const T* a, const T* b, T* out, std::size_t length,
                         cudaStream_t on) {
      workbook::grid_stride_add(a, b, out, length, static_cast<int>(blocks),
                                block_size, on);
    };
    const Timing timing = time(sum.task(add, n));
    record("grid_stride_add", blocks,
           n * Addition<T>::bytes_each / timing.median / 1e9, timing.spread);
  }
  remark(say("There are {} elements, and the card has {} multiprocessors.",
             {count(n), count(workbook::multiprocessor_count())}));
}

Sentences finding(const Results& results) {
  const Series rates = results["grid_stride_add"];
  const double best = rates.highest().value;
  const auto enough = std::ranges::find_if(
      rates.points, [&](const Point& rate) { return rate.value > 0.9 * best; });
  if (enough == rates.points.end()) return {};
  return {say(
      "It takes {} blocks of 256 to come within 10% of the best rate, {} GB/s.",
      {count(enough->x), figure(best)})};
}

const Lab experiment({.number = 4,
                      .name = "grid_size",
                      .title = "How many blocks fill the card",
                      .x = {"blocks", Scale::log2},
                      .value = {"GB/s"},
                      .parts = {{"grid_stride_add",
                                 in_precision(measure<float>,
                                              measure<double>)}},
                      .finding = finding});

}  // namespace
}  // namespace ch02
