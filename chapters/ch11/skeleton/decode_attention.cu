// Exercise: attention for one query and a long cache.
// The contract is in chapters/ch11/contract.hpp.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write two kernels. In the first, several blocks share out the keys of
// each head, and leave partial results in the scratch memory. The second merges
// each head's partial results.

void decode_attention(const __half* q, const __half* keys, const __half* values,
                      __half* out, int heads, int length, int capacity,
                      int width, void* scratch, cudaStream_t stream) {
  // TODO: launch both, for a width of 64 or 128.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
