#include <cuda_fp16.h>

#include <cstdint>

#include "common/lab/measure/arrays.hpp"
#include "common/lab/measure/loops.cuh"
#include "common/lab/measure/settings.hpp"

namespace lab {
namespace {

// Draw `i` of SplitMix64, as a number in [0, 1).
__device__ double unit_draw(std::uint64_t start, std::uint64_t i) {
  std::uint64_t bits = (start + i) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

}  // namespace

template <typename T>
void fill_random(T* values, std::size_t n, double low, double high) {
  static std::uint64_t drawn = 0;
  const std::uint64_t start = settings().seed * 0xd1342543de82ef95 + drawn;
  drawn += n;
  tabulate(values, n,
           [=] __device__(std::size_t i) { return low + (high - low) * unit_draw(start, i); });
}

template <typename T>
void fill_with_indices(T* values, std::size_t n) {
  tabulate(values, n, [] __device__(std::size_t i) { return i; });
}

template void fill_random(__half*, std::size_t, double, double);
template void fill_random(float*, std::size_t, double, double);
template void fill_random(double*, std::size_t, double, double);
template void fill_with_indices(float*, std::size_t);
template void fill_with_indices(double*, std::size_t);

}  // namespace lab
