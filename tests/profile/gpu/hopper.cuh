// What the Hopper kernels need besides the headers in common/cuda: copies and products of other
// shapes and types.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <array>

#include "checked_trials.cuh"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

using bfloat16 = __nv_bfloat16;
using fp8 = __nv_fp8_e4m3;

// Describes a dense array of three dimensions, innermost first. A plain copy does not look at its
// elements, so only their size matters.
template <typename T>
CUtensorMap encode_map(const T* data, std::array<int, 3> sizes, std::array<cuuint32_t, 3> box,
                       CUtensorMapSwizzle swizzle) {
  constexpr auto type = sizeof(T) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                        : sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                         : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  void* encode = nullptr;
  CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12'000,
                                              cudaEnableDefault));
  cuuint64_t extents[3];
  std::ranges::copy(sizes, extents);
  const cuuint64_t strides[] = {extents[0] * sizeof(T), extents[0] * extents[1] * sizeof(T)};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map;
  if (reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
          &map, type, 3, const_cast<T*>(data), extents, strides, box.data(), steps,
          CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
          CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    throw workbook::CudaError("a size or an alignment is not allowed", "cuTensorMapEncodeTiled",
                              __FILE__, __LINE__);
  return map;
}

// Describes a matrix of any type, for copies of a `Box<T, box_rows>`.
template <int box_rows, typename T>
CUtensorMap matrix_map(const T* data, int rows, int columns) {
  return encode_map(data, {columns, rows, 1}, {workbook::Box<T, box_rows>::columns, box_rows, 1},
                    CU_TENSOR_MAP_SWIZZLE_128B);
}

// A product takes 32 bytes of each row of a box, whatever their type. So a box has four steps.
inline constexpr int steps_in_box = 4;

template <typename T, int rows>
__device__ workbook::Descriptor describe_step(const workbook::Box<T, rows>& box, int row,
                                              int step) {
  return describe(reinterpret_cast<const workbook::Box<half, rows>&>(box), row, 16 * step);
}

// Each of the next three starts a product of 64 rows of A and the transpose of some rows of B.
__device__ inline void wgmma_bfloat16(workbook::Sums (&sums)[128 / 8], workbook::Descriptor a,
                                      workbook::Descriptor b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
      "{" WGMMA_TEXT_64 "}, %64, %65, 1, 1, 1, 0, 0;"
      : WGMMA_SUMS_64(0)
      : "l"(static_cast<std::uint64_t>(a)), "l"(static_cast<std::uint64_t>(b))
      : "memory");
}

__device__ inline void wgmma_fp8(workbook::Sums (&sums)[128 / 8], workbook::Descriptor a,
                                 workbook::Descriptor b, bool accumulates) {
  asm volatile(
      "{ .reg .pred p;\n"
      "  setp.ne.u32 p, %66, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n128k32.f32.e4m3.e4m3 "
      "{" WGMMA_TEXT_64 "}, %64, %65, p, 1, 1; }"
      : WGMMA_SUMS_64(0)
      : "l"(static_cast<std::uint64_t>(a)), "l"(static_cast<std::uint64_t>(b)),
        "r"(int{accumulates})
      : "memory");
}

__device__ inline void wgmma_narrow(workbook::Sums (&sums)[16 / 8], workbook::Descriptor a,
                                    workbook::Descriptor b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1, 0, 0;"
      : WGMMA_SUMS_4(0), WGMMA_SUMS_4(1)
      : "l"(static_cast<std::uint64_t>(a)), "l"(static_cast<std::uint64_t>(b))
      : "memory");
}

// Every thread of the block calls this before it uses the ring.
template <typename Ring>
__device__ void set_up(Ring& ring, int consumer_warps) {
  if (threadIdx.x == 0) {
    ring.init(consumer_warps);
    workbook::publish_barriers();
  }
  __syncthreads();  // the barriers are ready
}

// The same for a barrier at which one thread arrives.
__device__ inline void set_up(workbook::Barrier& barrier) { set_up(barrier, 1); }

// The reference for one output of a product. The elements of `b` are `b_stride` apart.
template <typename T>
__device__ double dot(const T* a, const T* b, int depth, int b_stride = 1) {
  double sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += static_cast<float>(a[k]) * static_cast<float>(b[k * b_stride]);
  return sum;
}
