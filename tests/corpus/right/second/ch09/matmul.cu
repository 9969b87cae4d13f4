// Works out the transpose of C from column-major fragments, with warps that stride over the tiles.
// Each step has a fragment of its own, which is added to the sums element by element.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

using namespace nvcuda::wmma;

namespace {

__global__ void transposed_product(const __half* a, const __half* b, float* c, size_t m, size_t n,
                                   size_t k) {
  for (size_t tile = blockIdx.x * blockDim.y + threadIdx.y; tile < m * n / 256;
       tile += gridDim.x * blockDim.y) {
    const size_t i = tile % (m / 16) * 16;
    const size_t j = tile / (m / 16) * 16;
    fragment<accumulator, 16, 16, 16, float> total, step;
    for (float& element : total.x) element = 0;
    for (size_t t = k; t > 0; t -= 16) {
      fragment<matrix_a, 16, 16, 16, __half, col_major> of_b;
      fragment<matrix_b, 16, 16, 16, __half, col_major> of_a;
      load_matrix_sync(of_b, &b[(t - 16) * n + j], n);
      load_matrix_sync(of_a, &a[i * k + t - 16], k);
      fill_fragment(step, 0.0f);
      mma_sync(step, of_b, of_a, step);
      for (int e = 0; e < step.num_elements; ++e) total.x[e] += step.x[e];
    }
    store_matrix_sync(&c[i * n + j], total, n, mem_col_major);
  }
}

}  // namespace

void workbook::matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
                      cudaStream_t stream) {
  transposed_product<<<2 * multiprocessor_count(), dim3(32, 6), 0, stream>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
