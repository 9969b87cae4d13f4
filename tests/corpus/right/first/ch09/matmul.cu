// PTX's mma, whose layout is fixed, so each lane fetches its own elements.
#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"

namespace {

__device__ unsigned pair(__half low, __half high) {
  return __half_as_ushort(low) | unsigned{__half_as_ushort(high)} << 16;
}

__global__ void product(const __half* a, const __half* b, float* c, int n, int k) {
  const int group = threadIdx.x / 4;
  const int place = threadIdx.x % 4 * 2;
  const int row = blockIdx.y * 16 + group;
  const int first_column = blockIdx.x * 8;
  float d[4] = {};
  for (int t = place; t < k; t += 8) {
    const unsigned upper = *reinterpret_cast<const unsigned*>(a + row * k + t);
    const unsigned lower = *reinterpret_cast<const unsigned*>(a + (row + 8) * k + t);
    const __half* from = b + t * n + first_column + group;
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(upper), "r"(lower), "r"(pair(from[0], from[n])));
  }
  for (int i = 0; i < 4; ++i) c[(row + i / 2 * 8) * n + first_column + place + i % 2] = d[i];
}

}  // namespace

void workbook::matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
                      cudaStream_t stream) {
  product<<<dim3(n / 8, m / 16), 32, 0, stream>>>(a, b, c, n, k);
  CUDA_CHECK(cudaGetLastError());
}
