// wgmma in each type, swizzle and layout. The factors are small whole numbers, so the sums are
// exact.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "../right/expect.hpp"
#include "common/cuda/wgmma.hpp"

using namespace workbook;

constexpr int m = 64;
constexpr int n = 16;

__host__ __device__ int factor(int which, int row, int k) {
  return (row * (3 + which) + k * k) % 7 - 3;
}

// The PTX manual's canonical layouts, for 64 rows and 32 bytes of k. No swizzle counts as 16 bytes.
struct Tiling {
  unsigned swizzle;
  bool is_transposed;

  static constexpr unsigned leading = 2048;
  __device__ unsigned stride() const { return 8 * swizzle; }

  __device__ unsigned place(unsigned row, unsigned k, unsigned size) const {
    unsigned at = 0;
    if (!is_transposed) {
      const unsigned byte = k * size;
      at = row / 8 * stride() + row % 8 * swizzle + byte % swizzle + byte / swizzle * leading;
    } else if (swizzle == 16) {
      at = row / 8 * stride() + row % 8 * size + k % 8 * swizzle + k / 8 * leading;
    } else {
      const unsigned byte = row * size;
      at = byte % swizzle + byte / swizzle * leading + k % 8 * swizzle + k / 8 * stride();
    }
    return at ^ (at / 128 % (swizzle / 16) * 16);
  }

  __device__ std::uint64_t describe(const void* tile) const {
    const std::uint64_t mode = swizzle == 128 ? 1 : swizzle == 64 ? 2 : swizzle == 32 ? 3 : 0;
    return mode << 62 | std::uint64_t{stride() / 16} << 32 | leading / 16 << 16 |
           shared_address(tile) % (1 << 18) / 16;
  }
};

#define PRODUCT(types, kind, flags)                                                      \
  asm volatile("wgmma.mma_async.sync.aligned.m64n16" types                               \
               " {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1" flags ";"                  \
               : kind(d[0]), kind(d[1]), kind(d[2]), kind(d[3]), kind(d[4]), kind(d[5]), \
                 kind(d[6]), kind(d[7])                                                  \
               : "l"(a), "l"(b)                                                          \
               : "memory")

template <typename T, bool is_transposed, typename Sum>
__device__ void start_product(Sum (&d)[8], std::uint64_t a, std::uint64_t b) {
  // NOLINTBEGIN(bugprone-branch-clone): the check does not compare the text of an asm
  if constexpr (is_transposed) {
    PRODUCT("k16.f32.f16.f16", "+f", ", 1, 1, 1, 1");
  } else if constexpr (std::is_same_v<T, __half>) {
    PRODUCT("k16.f32.f16.f16", "+f", ", -1, -1, 0, 0");
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    PRODUCT("k16.f32.bf16.bf16", "+f", ", 1, 1, 0, 0");
  } else if constexpr (std::is_same_v<T, float>) {
    PRODUCT("k8.f32.tf32.tf32", "+f", ", 1, 1");
  } else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>) {
    PRODUCT("k32.f32.e4m3.e4m3", "+f", ", 1, 1");
  } else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>) {
    PRODUCT("k32.f32.e5m2.e5m2", "+f", ", 1, 1");
  } else {
    PRODUCT("k32.s32.s8.s8", "+r", "");
  }
  // NOLINTEND(bugprone-branch-clone)
}

template <typename T, bool is_transposed, typename Sum>
__global__ void multiply(unsigned swizzle, int* out) {
  __shared__ __align__(1024) char tiles[2][8192];
  const Tiling tiling{swizzle, is_transposed};
  const int which = threadIdx.x / m;
  for (int k = 0; k < 32 / int{sizeof(T)}; ++k) {
    *reinterpret_cast<T*>(&tiles[which][tiling.place(threadIdx.x % m, k, sizeof(T))]) =
        T(float(factor(which, threadIdx.x % m, k)));
  }
  fence_async_proxy();
  __syncthreads();

  Sum sums[8] = {5, 5, 5, 5, 5, 5, 5, 5};
  wgmma_fence();
  start_product<T, is_transposed>(sums, tiling.describe(tiles[0]), tiling.describe(tiles[1]));
  wgmma_commit();
  wgmma_wait<0>();
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    if constexpr (std::is_same_v<Sum, float>) asm volatile("" : "+f"(sums[i]));
    out[(threadIdx.x / 32 * 16 + row_of_sum(i % 4)) * n + i / 4 * 8 + column_of_sum(i % 4)] =
        int(sums[i]);
  }
}

template <typename T, bool is_transposed = false, typename Sum = float>
void check() {
  int* out = managed<int>(m * n);
  for (const unsigned swizzle : {16, 32, 64, 128}) {
    multiply<T, is_transposed, Sum><<<1, warpgroup_size>>>(swizzle, out);
    finish();
    for (int i = 0; i < m * n; ++i) {
      int sum = 5;
      for (int k = 0; k < 32 / int{sizeof(T)}; ++k)
        sum += factor(0, i / n, k) * factor(1, i % n, k);
      EXPECT(out[i] == sum);
    }
  }
}

int main() {
  check<__half>();
  check<__half, true>();
  check<__nv_bfloat16>();
  check<float>();
  check<__nv_fp8_e4m3>();
  check<__nv_fp8_e5m2>();
  check<std::int8_t, false, int>();
}
