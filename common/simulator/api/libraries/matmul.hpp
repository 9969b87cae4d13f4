// The product of two matrices, which is behind every gemm and cuBLASLt's matmul.
#pragma once

#include "common/simulator/api/libraries/blas.hpp"

namespace sim {

// `rows` and `columns` are the product's view of it. A transposed one is stored row by row.
struct MatmulOperand {
  const void* start;
  cudaDataType type;
  int rows;
  int columns;
  int pitch;
  bool is_transposed = false;
};

// d = alpha a b + beta c + bias, and then no less than 0 if it is rectified.
struct Matmul {
  MatmulOperand a, b, c, d;
  cublasComputeType_t computation;
  const void* alpha;
  const void* beta;
  bool are_scalars_on_device;
  std::optional<const void*> bias = {};  // one number of d's type for each row
  bool is_rectified = false;
};

// That of alpha and beta.
cudaDataType scale_type_of(cublasComputeType_t computation);

// These throw an ApiError, or Unsupported.
MatmulOperand moved_by(MatmulOperand operand, long long elements);
void check_matmul(const Matmul& matmul);
void submit_matmul(const char* name, cudaStream_t stream, const Matmul& matmul);

}  // namespace sim
