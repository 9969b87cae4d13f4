// cuBLASLt's plain matmul, with a bias and ReLU. There is one algorithm, and it needs no workspace.
#include <cublasLt.h>

#include "common/simulator/api/libraries/matmul.hpp"

using namespace sim;
using std::size_t;

namespace {

// The library's types are opaque, and these derive from them so that a handle can point to one.
struct LtLayout : cublasLtMatrixLayoutOpaque_t {
  cudaDataType type;
  std::uint64_t rows;
  std::uint64_t columns;
  std::int64_t pitch;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
};

struct LtOperation : cublasLtMatmulDescOpaque_t {
  cublasComputeType_t computation;
  cudaDataType scale_type;
  cublasOperation_t a_form = CUBLAS_OP_N;
  cublasOperation_t b_form = CUBLAS_OP_N;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
};

// A cuBLAS handle may be used as one of these.
cublasHandle_t as_blas(cublasLtHandle_t handle) { return reinterpret_cast<cublasHandle_t>(handle); }

template <typename T>
void set_field(T& field, const void* value, size_t bytes) {
  refuse_if(bytes != sizeof(T), "the size is not that of the attribute");
  field = given(static_cast<const T*>(value));
}

MatmulOperand operand_of(const void* start, cublasLtMatrixLayout_t handle,
                         cublasOperation_t form = CUBLAS_OP_N) {
  const auto& layout = static_cast<const LtLayout&>(given(handle));
  if (layout.order > CUBLASLT_ORDER_ROW) throw Unsupported{"cuBLASLt's tiled orders"};
  MatmulOperand operand{start,
                        layout.type,
                        static_cast<int>(layout.rows),
                        static_cast<int>(layout.columns),
                        static_cast<int>(layout.pitch),
                        (layout.order == CUBLASLT_ORDER_ROW) != is_transposed(form)};
  if (is_transposed(form)) std::swap(operand.rows, operand.columns);
  return operand;
}

using LtOperand = std::pair<const void*, cublasLtMatrixLayout_t>;

Matmul matmul_of(cublasLtMatmulDesc_t handle, const void* alpha, LtOperand a, LtOperand b,
                 const void* beta, LtOperand c, LtOperand d) {
  const auto& operation = static_cast<const LtOperation&>(given(handle));
  if (operation.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
    throw Unsupported{"cuBLASLt's vectors of alphas"};
  if (operation.epilogue != CUBLASLT_EPILOGUE_DEFAULT &&
      (operation.epilogue & ~CUBLASLT_EPILOGUE_RELU_BIAS) != 0)
    throw Unsupported{"cuBLASLt's epilogues, other than a bias and ReLU"};
  refuse_if(operation.scale_type != scale_type_of(operation.computation),
            "the type of alpha and beta is not that of the computation", cudaErrorNotSupported);
  refuse_if(operand_of(a.first, a.second).type != operand_of(b.first, b.second).type,
            "A and B have different types");
  return {operand_of(a.first, a.second, operation.a_form),
          operand_of(b.first, b.second, operation.b_form),
          operand_of(c.first, c.second != nullptr ? c.second : d.second),
          operand_of(d.first, d.second),
          operation.computation,
          alpha,
          beta,
          operation.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE,
          (operation.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0 ? std::optional(operation.bias)
                                                             : std::nullopt,
          (operation.epilogue & CUBLASLT_EPILOGUE_RELU) != 0};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return cublasDestroy(as_blas(handle)); }

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          std::uint64_t rows, std::uint64_t columns,
                                          std::int64_t pitch) {
  return blas_api(__func__, [&] { given(layout) = new LtLayout{{}, type, rows, columns, pitch}; });
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return blas_api(__func__, [&] { delete static_cast<LtLayout*>(layout); });
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t handle,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
  return blas_api(__func__, [&] {
    auto& layout = static_cast<LtLayout&>(given(handle));
    switch (attribute) {
      case CUBLASLT_MATRIX_LAYOUT_TYPE:
        return set_field(layout.type, value, bytes);
      case CUBLASLT_MATRIX_LAYOUT_ORDER:
        return set_field(layout.order, value, bytes);
      case CUBLASLT_MATRIX_LAYOUT_ROWS:
        return set_field(layout.rows, value, bytes);
      case CUBLASLT_MATRIX_LAYOUT_COLS:
        return set_field(layout.columns, value, bytes);
      case CUBLASLT_MATRIX_LAYOUT_LD:
        return set_field(layout.pitch, value, bytes);
      default:
        throw Unsupported{"cuBLASLt's batches and planes"};
    }
  });
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation,
                                        cublasComputeType_t computation, cudaDataType scale_type) {
  return blas_api(__func__,
                  [&] { given(operation) = new LtOperation{{}, computation, scale_type}; });
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) {
  return blas_api(__func__, [&] { delete static_cast<LtOperation*>(operation); });
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t handle,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  return blas_api(__func__, [&] {
    auto& operation = static_cast<LtOperation&>(given(handle));
    switch (attribute) {
      case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
        return set_field(operation.computation, value, bytes);
      case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
        return set_field(operation.scale_type, value, bytes);
      case CUBLASLT_MATMUL_DESC_POINTER_MODE:
        return set_field(operation.pointer_mode, value, bytes);
      case CUBLASLT_MATMUL_DESC_TRANSA:
        return set_field(operation.a_form, value, bytes);
      case CUBLASLT_MATMUL_DESC_TRANSB:
        return set_field(operation.b_form, value, bytes);
      case CUBLASLT_MATMUL_DESC_EPILOGUE:
        return set_field(operation.epilogue, value, bytes);
      case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
        return set_field(operation.bias, value, bytes);
      default:
        throw Unsupported{"this attribute of cuBLASLt's matmul"};
    }
  });
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return blas_api(__func__, [&] { given(preference) = new cublasLtMatmulPreferenceOpaque_t{}; });
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return blas_api(__func__, [&] { delete preference; });
}

// The one algorithm meets every preference.
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(
    cublasLtMatmulPreference_t preference, cublasLtMatmulPreferenceAttributes_t /*attribute*/,
    const void* value, size_t bytes) {
  return blas_api(__func__, [&] {
    refuse_if(preference == nullptr || value == nullptr || bytes == 0, "it is given nothing");
  });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
                                              cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int room,
                                              cublasLtMatmulHeuristicResult_t* results,
                                              int* count) {
  return blas_api(__func__, as_blas(handle), [&] {
    given(count) = 0;
    refuse_if(preference == nullptr || room <= 0, "it needs a preference, and room for a result");
    check_matmul(matmul_of(operation, nullptr, {nullptr, a}, {nullptr, b}, nullptr, {nullptr, c},
                           {nullptr, d}));
    given(results) = {};
    results->wavesCount = 1;
    *count = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
  return blas_api(__func__, as_blas(handle), [&] {
    submit_matmul("cublasLtMatmul", stream,
                  matmul_of(operation, alpha, {a, a_layout}, {b, b_layout}, beta, {c, c_layout},
                            {d, d_layout}));
  });
}
// NOLINTEND(readability-identifier-naming)
