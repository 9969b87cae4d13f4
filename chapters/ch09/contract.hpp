/// \file
/// Chapter 9: products of matrices, on the tensor cores.
///
/// The inputs are halves, and the sums and the outputs are floats.
///
/// - The pointers are device pointers. The output holds garbage on entry. No
///   array has more than 2^30 elements.
/// - Sum in any order, in `float`. Sums in half precision fail, even short
///   ones. An entry's error may be 2^-8 of the sum of its products' magnitudes,
///   and a running sum of 2^16 terms meets that bound. If the inputs are
///   integers, and the magnitudes of the products add up to at most 2^24, the
///   sum must be exact.
/// - Use `nvcuda::wmma`, or PTX's `mma`. Do not rely on which lane holds which
///   element of a `wmma` fragment. Such a fragment is loaded and stored by a
///   whole warp, at a pointer that is aligned to 32 bytes, with a leading
///   dimension that is a multiple of 16 bytes.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - Both functions must be *capturable* in a graph: they may not wait for the
///   GPU, nor call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Inputs are finite, and calls never overlap. A call frees or destroys
///   whatever it creates.
/// - If your card has no tensor cores (it is older than `sm_70`), the simulator
///   grades these exercises.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>

namespace workbook {

/// C = A × B. A has `m` rows and `k` columns, B has `k` rows and `n` columns,
/// and C has `m` rows and `n` columns. All are stored row by row, so that
/// `c[i * n + j]` is the sum over `t` of `a[i * k + t] * b[t * n + j]`.
///
/// `m`, `n` and `k` are multiples of 16, from 16 to 2^16. The pointers are
/// aligned to 256 bytes, like those from `cudaMalloc`.
///
/// Technique: the tensor cores compute the products.
///
/// Speed: faster than one CPU core, with sides of about 1,000.
void matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
            cudaStream_t stream);

/// Chapter 4's Gram matrix XᵀX, for any shape.
///
/// X has `cases` rows and `variables` columns, and is stored column by column:
/// `x[v * cases + c]`. Set `gram[i * variables + j]` to the sum over all cases
/// of column `i` times column `j`, for every `i` and `j`: both triangles. They
/// may round differently.
///
/// `variables` is at least 1. `cases` may be 0, which gives zeros. Each pointer
/// is aligned only to the size of one of its elements.
///
/// Technique: the tensor cores compute the products, whatever the shape and the
/// alignment. With 128 variables, an element of X is read at most 6 times on
/// average. With only a few variables and thousands of cases, the cases are
/// split over several blocks.
///
/// Speed: faster than one CPU core, and at least a quarter as fast as cuBLAS.
/// It is measured on aligned arrays of tens of megabytes, with 64 variables
/// and with 1,024, where `cases` is a multiple of 64.
void half_gram(const __half* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream);

}  // namespace workbook
