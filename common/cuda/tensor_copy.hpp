/// \file
/// Tensor copies (TMA), by which one thread moves a *box* of a matrix between
/// global and shared memory. They need `sm_90`.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "common/cuda/barrier.hpp"
#include "common/cuda/check.hpp"

namespace workbook {

/// Rows of 128 bytes in shared memory, with the 128-byte swizzle: the number of
/// each 16-byte pack is XORed with the number of its row, modulo 8.
template <typename T, int rows>
struct alignas(1024) Box {
  /// The elements in a row.
  static constexpr int columns = 128 / sizeof(T);

  /// The elements, in their swizzled order.
  T swizzled[rows][columns];

  /// Where an element is.
  __device__ T* at(unsigned row, unsigned column) {
    constexpr unsigned in_pack = 16 / sizeof(T);
    return &swizzled[row][column ^ (row % 8 * in_pack)];
  }
};

/// The place of a box's first element. A box may reach outside its matrix.
/// There a load gives zeros, and a store does nothing.
struct Corner {
  int row;         ///< in the matrix
  int column;      ///< in the matrix
  int matrix = 0;  ///< in the stack
};

/// Describes a stack of matrices of floats or halves, for copies of a
/// `Box<T, box_rows>`. No size may be 0, and every row must be aligned to 16
/// bytes. Pass the result as a `const __grid_constant__` parameter.
template <int box_rows, typename T>
CUtensorMap tensor_map(const T* data, std::size_t rows, std::size_t columns,
                       std::size_t matrices = 1) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, __half>);
  // The runtime finds the driver's function, so there is no library to link.
  void* encode = nullptr;
#if CUDART_VERSION >= 12050
  CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode,
                                              12'000, cudaEnableDefault));
#else
  CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode,
                                     cudaEnableDefault));
#endif
  const cuuint64_t sizes[] = {columns, rows, matrices};
  const cuuint64_t strides[] = {columns * sizeof(T),
                                rows * columns * sizeof(T)};
  const cuuint32_t box[] = {Box<T, box_rows>::columns, box_rows, 1};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map;
  const CUresult status = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(
      encode)(&map,
              std::is_same_v<T, float> ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32
                                       : CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
              3, const_cast<T*>(data), sizes, strides, box, steps,
              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
              CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
              CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw CudaError("a size or an alignment is not allowed",
                    "cuTensorMapEncodeTiled", __FILE__, __LINE__);
  }
  return map;
}

/// Starts to load a box. All its bytes count towards `barrier`, even those that
/// are outside the matrix.
template <typename T, int rows>
__device__ void load_box(Box<T, rows>& box, const CUtensorMap& map, Corner at,
                         Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global"
      ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];"
      :
      : "r"(shared_address(&box)), "l"(&map), "r"(at.column), "r"(at.row),
        "r"(at.matrix), "r"(shared_address(&barrier))
      : "memory");
}

/// The same, into the twins of `box` and `barrier` in each block of the cluster
/// whose bit is set in `blocks`.
template <typename T, int rows>
__device__ void multicast_box(Box<T, rows>& box, const CUtensorMap& map,
                              Corner at, Barrier& barrier,
                              std::uint16_t blocks) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global"
      ".mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3, %4}], [%5], %6;"
      :
      : "r"(shared_address(&box)), "l"(&map), "r"(at.column), "r"(at.row),
        "r"(at.matrix), "r"(shared_address(&barrier)), "h"(blocks)
      : "memory");
}

/// Starts to store a box. Its writers need fence_async_proxy() first.
template <typename T, int rows>
__device__ void store_box(const Box<T, rows>& box, const CUtensorMap& map,
                          Corner at) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group"
      " [%1, {%2, %3, %4}], [%0];\n"
      "cp.async.bulk.commit_group;"
      :
      : "r"(shared_address(&box)), "l"(&map), "r"(at.column), "r"(at.row),
        "r"(at.matrix)
      : "memory");
}

/// Waits until all this thread's stores but the newest `pending` have read
/// their boxes. Until then, a box may not change and its block may not end.
template <int pending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" : : "n"(pending) : "memory");
}

}  // namespace workbook
