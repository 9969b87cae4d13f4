// Exercise: attention on the tensor cores.
// The contract is in chapters/ch10/contract.hpp.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. A warp takes 16 queries. For each tile of keys, it
// computes the scores with mma(), turns them into weights in its registers, and
// multiplies those by the tile of values.

void fast_attention(const __half* q, const __half* k, const __half* v,
                    __half* out, int heads, int length, int width, bool causal,
                    cudaStream_t stream) {
  // TODO: launch a block for each tile of queries in each head.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
