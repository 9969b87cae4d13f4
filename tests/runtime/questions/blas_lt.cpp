// cuBLASLt's plain matmul.
#include <cublasLt.h>
#include <cuda_fp16.h>

#include "tests/runtime/questions/setup.hpp"

namespace questions::blas_lt {

cublasLtMatrixLayout_t layout(int rows, int columns, int pitch, cudaDataType type = CUDA_R_32F) {
  return result_of(cublasLtMatrixLayoutCreate, type, rows, columns, pitch);
}

// D = alpha A B + beta C, on matrices of two rows and two columns.
struct Matmul {
  cublasLtHandle_t handle = result_of(cublasLtCreate);
  cublasLtMatmulDesc_t operation =
      result_of(cublasLtMatmulDescCreate, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayout_t a_layout = layout(2, 2, 2);
  cublasLtMatrixLayout_t b_layout = layout(2, 2, 2);
  cublasLtMatrixLayout_t c_layout = layout(2, 2, 2);
  void* a = upload<float>({1, 2, 3, 4});
  void* b = upload<float>({5, 6, 7, 8});
  float* c = upload<float>({100, 200, 300, 400});
  float* d = upload<float>({0, 0, 0, 0});
  float alpha = 1;
  float beta = 0;

  cublasStatus_t start(cudaStream_t stream = nullptr,
                       const cublasLtMatmulAlgo_t* algorithm = nullptr) const {
    return cublasLtMatmul(handle, operation, &alpha, a, a_layout, b, b_layout, &beta, c, c_layout,
                          d, c_layout, algorithm, nullptr, 0, stream);
  }

  Answer answer() const { return {start(), contents(d, 4)}; }

  template <typename T>
  cublasStatus_t set(cublasLtMatmulDescAttributes_t attribute, T value) const {
    return cublasLtMatmulDescSetAttribute(operation, attribute, static_cast<void*>(&value),
                                          sizeof value);
  }
};

QUESTION(product) { return Matmul{}.answer(); }

QUESTION(alpha_and_beta) { return Matmul{.alpha = 2, .beta = 1}.answer(); }

QUESTION(in_place) {
  Matmul matmul{.beta = 1};
  matmul.d = matmul.c;
  return matmul.answer();
}

QUESTION(transposed) {
  const Matmul matmul;
  return {matmul.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T), matmul.answer()};
}

QUESTION(row_major) {
  const Matmul matmul;
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  for (cublasLtMatrixLayout_t each : {matmul.a_layout, matmul.b_layout, matmul.c_layout})
    require(
        cublasLtMatrixLayoutSetAttribute(each, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  return matmul.answer();
}

QUESTION(halves) {
  Matmul matmul;
  matmul.a_layout = matmul.b_layout = layout(2, 2, 2, CUDA_R_16F);
  matmul.a = matmul.b = upload<__half>({1.0F, 2.0F, 3.0F, 4.0F});
  return matmul.answer();
}

QUESTION(bias) {
  const Matmul matmul;
  return {matmul.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS),
          matmul.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, matmul.c), matmul.answer()};
}

QUESTION(shapes_do_not_match) { return Matmul{.b_layout = layout(1, 2, 2)}.answer(); }

QUESTION(pitch_too_small) { return Matmul{.a_layout = layout(2, 2, 1)}.answer(); }

QUESTION(types_do_not_match) { return Matmul{.a_layout = layout(2, 2, 2, CUDA_R_16F)}.answer(); }

QUESTION(null_layout) { return Matmul{.a_layout = nullptr}.answer(); }

QUESTION(attribute_of_wrong_size) { return Matmul{}.set(CUBLASLT_MATMUL_DESC_TRANSA, char{1}); }

QUESTION(algorithm_from_heuristic) {
  const Matmul matmul;
  cublasLtMatmulHeuristicResult_t best{};
  int count = 0;
  require(cublasLtMatmulAlgoGetHeuristic(
      matmul.handle, matmul.operation, matmul.a_layout, matmul.b_layout, matmul.c_layout,
      matmul.c_layout, result_of(cublasLtMatmulPreferenceCreate), 1, &best, &count));
  return {count, best.state, matmul.start(nullptr, &best.algo), contents(matmul.d, 4)};
}

QUESTION(host_waits) {
  const Matmul matmul;
  return waits([&] { return matmul.start(); });
}

QUESTION(captured_and_run) {
  const Matmul matmul;
  cudaStream_t stream = capturing();
  return {matmul.start(stream), run(captured(stream)), contents(matmul.d, 4)};
}

QUESTION(destroy) {
  const Matmul matmul;
  return {cublasLtMatrixLayoutDestroy(matmul.a_layout), cublasLtMatmulDescDestroy(matmul.operation),
          cublasLtDestroy(matmul.handle)};
}

}  // namespace questions::blas_lt
