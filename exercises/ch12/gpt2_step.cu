// Exercise: one step of GPT-2.
// The contract is in chapters/ch12/contract.hpp.
#include "chapters/ch12/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernels: the embedding, a norm, a matrix times a vector, and
// the attention. You may include your answers to earlier chapters.

void gpt2_step(const Gpt2& model, const int* token, const int* position,
               float* hidden, float* logits, void* scratch,
               cudaStream_t stream) {
  // TODO, milestone 1: write the embedding to row 0 of hidden.

  // TODO, milestones 2 and 3: run each layer. Start with its MLP, and then add
  // the cache and the attention.

  // TODO, milestone 1: normalise the last row of hidden, and compute the
  // logits.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
