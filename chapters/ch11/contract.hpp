/// \file
/// Chapter 11: the layers of a language model.
///
/// - The pointers are device pointers. Matrices are stored row by row. Outputs
///   and `scratch` hold garbage on entry, and overlap nothing. No array has
///   more than 2^30 elements. Sums are in `float`, or a wider type.
/// - `scratch` is device memory for your own use during one call. It is aligned
///   to 256 bytes.
/// - All work goes on `stream`, which is not the default stream and does not
///   wait for it. You need not wait for the work to finish.
/// - The code must be *capturable* in a graph: it may not wait for the GPU, nor
///   call `cudaMalloc` or `cudaFree`. `cudaMallocAsync` is fine.
/// - Your own kernels do the work: not cuBLAS, CUB, Thrust or the CPU.
/// - Inputs are finite, and calls never overlap. A call frees whatever it
///   allocates.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace workbook {

/// What a layer norm adds to the variance.
inline constexpr float layer_norm_epsilon = 1e-5f;

/// Normalises each row: `(x - mean) / sqrt(variance + layer_norm_epsilon)`,
/// times the column's gain, plus its bias. The variance is the mean of the
/// squared deviations.
///
/// `rows` is from 0 to 2^24, and `columns` from 0 to 2^15. The pointers are
/// aligned only to a `float`. No value is larger than 10^9 in magnitude.
///
/// A normalised value `n` may be off by `(1 + |n|) * e`. Here `e` is 2^-12,
/// plus 2^-19 of `|mean| / sqrt(variance + layer_norm_epsilon)`. That is about
/// 2% if a row's mean is 10,000 times its standard deviation.
///
/// Technique: `in` and `out` are coalesced. In rows of up to 4,096 columns,
/// each value of `in` is loaded once.
///
/// Speed: at least 40% as fast as a copy, in rows of 768 and of 4,096.
void layer_norm(const float* in, const float* gain, const float* bias,
                float* out, int rows, int columns, cudaStream_t stream);

/// The size of layer_norm_backward()'s `scratch`: 2,048 floats for each column.
constexpr std::size_t backward_scratch_bytes(int columns) {
  return sizeof(float) * 2048 * columns;
}

/// Given the gradient of a loss with respect to layer_norm()'s `out`, finds its
/// gradients with respect to `in`, `gain` and `bias`. The sizes and the
/// alignment are as there. With no rows, the last two are zeros. A gradient's
/// error may be layer_norm()'s `e` times the magnitudes of its terms.
///
/// The same inputs must give the same bits every time. If `out_gradient` holds
/// small whole numbers, `bias_gradient` must be exact.
///
/// Speed: faster than one CPU core.
void layer_norm_backward(const float* in, const float* gain,
                         const float* out_gradient, float* in_gradient,
                         float* gain_gradient, float* bias_gradient, int rows,
                         int columns, void* scratch, cudaStream_t stream);

/// The number of neighbouring weights in a row that share a scale.
inline constexpr int int4_group = 128;

/// y = W × x, where W is `rows` × `columns` and has 4 bits for each weight.
///
/// Weight `j` of a row is nibble `j % 8` of the row's word `j / 8`, counted
/// from the low end. Its value is `nibble - 8`, times the scale of its group.
/// `scales` has a row for each row of W, and a column for each group.
///
/// `rows` is from 0 to 2^24. `columns` is a multiple of `int4_group`, from 0 to
/// 2^16, and with no columns `y` is zeros. The pointers are aligned to 16
/// bytes.
///
/// A weight fits in a half, and may be rounded to one. Products and sums may
/// not. An element's error may be 2^-10 of the sum of its products' magnitudes,
/// with each `|nibble - 8|` taken as 1 larger. So you may subtract the 8s last.
/// Small whole numbers must give the exact sum.
///
/// Technique: `weights` is coalesced, each word is loaded once, and W is never
/// stored unpacked in global memory.
///
/// Speed: at least a quarter as fast as a copy that moves as many bytes, with
/// 28,672 rows of 8,192.
void int4_matvec(const std::uint32_t* weights, const __half* scales,
                 const __half* x, float* y, int rows, int columns,
                 cudaStream_t stream);

/// The size of decode_attention()'s `scratch`: 256 KB for each head.
constexpr std::size_t decode_scratch_bytes(int heads) {
  return std::size_t{256} * 1024 * heads;
}

/// Chapter 10's attention, for one query in each head and with no mask.
///
/// `q` and `out` are `heads` × `width`. The caches `keys` and `values` are
/// `heads` × `capacity` × `width`. Only the first `length` rows of each head
/// are in use. The rest hold garbage, which may be NaN. With a `length` of 0,
/// `out` is zeros.
///
/// `width` is 64 or 128, `heads` is from 0 to 2^12, and `length` from 0 to
/// 2^20. The range of the scores and the accuracy are as in chapter 10. The
/// pointers are aligned to 16 bytes.
///
/// Technique: each key and each value is loaded once. One head with 8,192 keys
/// is split across several blocks.
///
/// Speed: at least 40% as fast as a copy that moves as many bytes, with 32
/// heads of 128 and a `length` of 8,192.
void decode_attention(const __half* q, const __half* keys, const __half* values,
                      __half* out, int heads, int length, int capacity,
                      int width, void* scratch, cudaStream_t stream);

}  // namespace workbook
