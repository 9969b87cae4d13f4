// CUB, as far as the labs use it, for the simulator. The host does the work.
#include "common/lab/measure/arrays.hpp"
#include "tests/ch02/rivals.hpp"

namespace {

using lab::to_host;

template <typename T>
void add(const T* a, const T* b, T* out, std::size_t n) {
  std::vector<T> sums = to_host(a, n);
  const std::vector<T> right = to_host(b, n);
  for (std::size_t i = 0; i < n; ++i) sums[i] += right[i];
  lab::copy(out, sums.data(), n);
}

}  // namespace

void ch02::library_add(const float* a, const float* b, float* out, std::size_t n, cudaStream_t) {
  add(a, b, out, n);
}

void ch02::library_add(const double* a, const double* b, double* out, std::size_t n, cudaStream_t) {
  add(a, b, out, n);
}
