/// \file
/// `wgmma`: products that a *warpgroup* of four warps starts together, and that
/// run in the background. They need `sm_90a`.
///
/// A product has 64 rows and takes a step of 16 along k. Each warp has 16 of
/// the rows, in the fragments of `mma.sync`. The order of calls is
/// wgmma_fence(), some products, wgmma_commit() and wgmma_wait(). Until the
/// wait, nothing but further products may touch the sums, and the operands may
/// not change.
#pragma once

#include <cstdint>

#include "common/cuda/mma.hpp"
#include "common/cuda/tensor_copy.hpp"

namespace workbook {

/// The threads of a warpgroup.
inline constexpr int warpgroup_size = 128;

/// The number of this thread's warp. The shuffle tells the compiler that all
/// lanes agree, so that it keeps descriptors in the warp's uniform registers.
__device__ inline int uniform_warp() {
  return __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
}

/// Lowers each thread of this warpgroup to `count` registers.
template <int count>
__device__ void give_up_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(count));
}

/// Raises each thread to `count` registers, once others have given them up.
template <int count>
__device__ void take_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(count));
}

/// Tells a product where an operand is in shared memory.
enum class Descriptor : std::uint64_t {};

/// Describes the operand that starts at `row` and `column` of `box`, which are
/// multiples of 8. If its rows run along k, it may go on in a box that follows
/// as further rows. If it is transposed, it may go on there as further columns.
template <int rows>
__device__ Descriptor describe(const Box<__half, rows>& box, int row,
                               int column) {
  // Addresses and distances are in units of 16 bytes. In a cluster, the high
  // bits of an address name the block, and must be left out.
  const unsigned start = shared_address(&box) % (1 << 18) / 16;
  const unsigned offset = (row * box.columns + column) / pack;
  constexpr unsigned to_next_box = sizeof box / 16;
  constexpr std::uint64_t to_next_8_rows = 1024 / 16;
  constexpr std::uint64_t swizzle_128_bytes = 1;
  return Descriptor{swizzle_128_bytes << 62 | to_next_8_rows << 32 |
                    (start + offset + (to_next_box << 16))};
}

/// Stops the compiler from moving any use of `sums` across this point.
template <int count>
__device__ void pin(Sums (&sums)[count]) {
#pragma unroll
  for (int i = 0; i < count; ++i) {
    Sums& each = sums[i];
    asm volatile(""
                 : "+f"(each[0]), "+f"(each[1]), "+f"(each[2]), "+f"(each[3]));
  }
}

/// The same for fragments of A.
template <int count>
__device__ void pin(FragmentA (&fragments)[count]) {
#pragma unroll
  for (int i = 0; i < count; ++i) {
    FragmentA& a = fragments[i];
    asm volatile("" : "+r"(a.x), "+r"(a.y), "+r"(a.z), "+r"(a.w));
  }
}

/// Orders earlier uses of `registers` before the products that follow.
template <typename... Arrays>
__device__ void wgmma_fence(Arrays&... registers) {
  (pin(registers), ...);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/// Makes a group of the products that were started since the last one.
__device__ inline void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all groups but the newest `pending`. Name the `registers` that
/// those groups used, and that you will now touch.
template <int pending, typename... Arrays>
__device__ void wgmma_wait(Arrays&... registers) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(pending) : "memory");
  (pin(registers), ...);
}

/// \cond
// PTX names every register of the sums: first in the text, then as an operand.
#define WGMMA_TEXT_32                        \
  "%0, %1, %2, %3, %4, %5, %6, %7, "         \
  "%8, %9, %10, %11, %12, %13, %14, %15, "   \
  "%16, %17, %18, %19, %20, %21, %22, %23, " \
  "%24, %25, %26, %27, %28, %29, %30, %31"
#define WGMMA_TEXT_64                        \
  WGMMA_TEXT_32                              \
  ", "                                       \
  "%32, %33, %34, %35, %36, %37, %38, %39, " \
  "%40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, " \
  "%56, %57, %58, %59, %60, %61, %62, %63"
#define WGMMA_TEXT_128                               \
  WGMMA_TEXT_64                                      \
  ", "                                               \
  "%64, %65, %66, %67, %68, %69, %70, %71, "         \
  "%72, %73, %74, %75, %76, %77, %78, %79, "         \
  "%80, %81, %82, %83, %84, %85, %86, %87, "         \
  "%88, %89, %90, %91, %92, %93, %94, %95, "         \
  "%96, %97, %98, %99, %100, %101, %102, %103, "     \
  "%104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, " \
  "%120, %121, %122, %123, %124, %125, %126, %127"
#define WGMMA_SUMS_4(i) \
  "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define WGMMA_SUMS_16(i)                                         \
  WGMMA_SUMS_4(i), WGMMA_SUMS_4((i) + 1), WGMMA_SUMS_4((i) + 2), \
      WGMMA_SUMS_4((i) + 3)
#define WGMMA_SUMS_32(i) WGMMA_SUMS_16(i), WGMMA_SUMS_16((i) + 4)
#define WGMMA_SUMS_64(i) WGMMA_SUMS_32(i), WGMMA_SUMS_32((i) + 8)
/// \endcond

/// Starts sums += A × Bᵀ, where A is 64 × 16 and B is 256 × 16.
__device__ inline void wgmma(Sums (&sums)[256 / 8], Descriptor a,
                             Descriptor b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 "
      "{" WGMMA_TEXT_128 "}, %128, %129, 1, 1, 1, 0, 0;"
      : WGMMA_SUMS_64(0), WGMMA_SUMS_64(16)
      : "l"(static_cast<std::uint64_t>(a)), "l"(static_cast<std::uint64_t>(b))
      : "memory");
}

/// How B lies in its boxes.
enum class Layout {
  n_by_k,  ///< its rows run along k
  k_by_n,  ///< its rows run along n
};

/// The same with A in registers, and 128 columns of sums. Unless `accumulates`,
/// the product replaces the sums.
template <Layout layout>
__device__ void wgmma(Sums (&sums)[128 / 8], const FragmentA& a, Descriptor b,
                      bool accumulates = true) {
  asm volatile(
      "{ .reg .pred p;\n"
      "  setp.ne.u32 p, %69, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{" WGMMA_TEXT_64 "}, {%64, %65, %66, %67}, %68, p, 1, 1, %70; }"
      : WGMMA_SUMS_64(0)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w),
        "l"(static_cast<std::uint64_t>(b)), "r"(int{accumulates}),
        "n"(int{layout == Layout::k_by_n})
      : "memory");
}

/// The same with 64 columns of sums.
template <Layout layout>
__device__ void wgmma(Sums (&sums)[64 / 8], const FragmentA& a, Descriptor b,
                      bool accumulates = true) {
  asm volatile(
      "{ .reg .pred p;\n"
      "  setp.ne.u32 p, %37, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
      "{" WGMMA_TEXT_32 "}, {%32, %33, %34, %35}, %36, p, 1, 1, %38; }"
      : WGMMA_SUMS_32(0)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w),
        "l"(static_cast<std::uint64_t>(b)), "r"(int{accumulates}),
        "n"(int{layout == Layout::k_by_n})
      : "memory");
}

}  // namespace workbook
