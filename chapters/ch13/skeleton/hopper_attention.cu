// Exercise: compute attention with tensor copies and wgmma. It is optional.
// The contract is in chapters/ch13/contract.hpp.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

namespace workbook {

// TODO: write the kernel. One thread copies tiles of K and V into rings. Each
// warpgroup takes 64 queries through the online softmax.

void hopper_attention(const __half* q, const __half* k, const __half* v,
                      __half* out, int heads, int length, int width,
                      bool causal, cudaStream_t stream) {
  // TODO: make the tensor maps, and launch a block for each tile of queries.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
