#include <algorithm>
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/check.hpp"

namespace workbook {
namespace {

__global__ void one_query(const __half* q, const __half* k, const __half* v, __half* out,
                          int queries, int length, int width, bool causal) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= queries) return;
  const int i = id % length;
  const size_t head = size_t(id - i) * width;
  float mine[128], acc[128];
  for (int d = 0; d < width; ++d) {
    mine[d] = __half2float(q[size_t(id) * width + d]);
    acc[d] = 0;
  }
  const float scale = 1.0f / sqrtf(float(width));
  const int seen = causal ? i + 1 : length;
  float top = -INFINITY, total = 0;
  for (int j = 0; j < seen; ++j) {
    const __half* key = k + head + size_t(j) * width;
    const __half* value = v + head + size_t(j) * width;
    float s = 0;
    for (int d = 0; d < width; ++d) s += mine[d] * __half2float(key[d]);
    if (s > top) {
      const float fade = expf((top - s) * scale);
      total *= fade;
      for (int d = 0; d < width; ++d) acc[d] *= fade;
      top = s;
    }
    const float p = expf((s - top) * scale);
    total += p;
    for (int d = 0; d < width; ++d) acc[d] += p * __half2float(value[d]);
  }
  for (int d = 0; d < width; ++d) out[size_t(id) * width + d] = __float2half(acc[d] / total);
}

}  // namespace

void attention(const __half* q, const __half* k, const __half* v, __half* out, int heads,
               int length, int width, bool causal, cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const int queries = heads * length;
  one_query<<<(queries + 63) / 64, 64, 0, stream>>>(q, k, v, out, queries, length, width, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
