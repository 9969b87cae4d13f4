#include "common/simulator/api/libraries/matmul.hpp"

#include <cblas.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <bit>
#include <cmath>

namespace sim {
namespace {

// Calls `use` with a zero of the C++ type.
void with_type(cudaDataType type, const auto& use) {
  if (type == CUDA_R_16F) return use(__half());
  if (type == CUDA_R_16BF) return use(__nv_bfloat16());
  if (type == CUDA_R_32F) return use(0.0F);
  if (type == CUDA_R_64F) return use(0.0);
  throw Unsupported{"cuBLAS's products of integers, complex numbers and FP8"};
}

// TF32 has 10 bits of fraction, where a float has 23.
float rounded_to_tf32(float value) {
  return std::isfinite(value)
             ? std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1fffU)
             : value;
}

// Calls `visit` with each element, and its place among the packed columns.
template <typename T>
void for_each_element(const BlasCall& call, const MatmulOperand& operand, bool writes,
                      const auto& visit) {
  const auto [rows, columns] = operand.is_transposed ? std::pair(operand.columns, operand.rows)
                                                     : std::pair(operand.rows, operand.columns);
  const Matrix<T> stored{static_cast<T*>(const_cast<void*>(operand.start)), rows, columns,
                         operand.pitch};
  T* elements = writes ? call.writes(stored) : call.reads(stored);
  for (std::size_t column = 0; call.is_running() && std::cmp_less(column, columns); ++column) {
    for (std::size_t row = 0; std::cmp_less(row, rows); ++row) {
      visit(elements[column * operand.pitch + row],
            operand.is_transposed ? row * columns + column : column * rows + row);
    }
  }
}

// Column by column, with no gaps. If the operand is not needed, it is not read, and this is zeros.
template <typename Real>
std::vector<Real> packed(const BlasCall& call, const MatmulOperand& operand, bool is_needed) {
  std::vector<Real> values(call.is_running() ? std::size_t{1} * operand.rows * operand.columns : 0);
  if (!is_needed) return values;
  with_type(operand.type, [&]<typename T>(T) {
    for_each_element<T>(call, operand, false,
                        [&](T element, std::size_t i) { values[i] = static_cast<Real>(element); });
  });
  return values;
}

template <typename Real>
void multiply(const BlasCall& call, const Matmul& matmul, Real alpha, Real beta) {
  const int m = matmul.d.rows;
  const int n = matmul.d.columns;
  const int k = matmul.a.columns;
  std::vector<Real> a = packed<Real>(call, matmul.a, alpha != 0);
  std::vector<Real> b = packed<Real>(call, matmul.b, alpha != 0);
  std::vector<Real> sums = packed<Real>(call, matmul.c, beta != 0);
  const std::vector<Real> bias =
      packed<Real>(call, {matmul.bias.value_or(nullptr), matmul.d.type, m, 1, std::max(m, 1)},
                   matmul.bias.has_value());
  if (!sums.empty()) {
    if constexpr (std::is_same_v<Real, float>) {
      if (matmul.computation == CUBLAS_COMPUTE_32F_FAST_TF32) {
        for (auto* factor : {&a, &b})
          std::ranges::transform(*factor, factor->begin(), rounded_to_tf32);
      }
    }
    const auto routine =
        std::get<std::is_same_v<Real, double>>(std::pair(&cblas_sgemm, &cblas_dgemm));
    routine(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, alpha, a.data(), m, b.data(),
            std::max(k, 1), beta, sums.data(), m);
  }
  with_type(matmul.d.type, [&]<typename T>(T) {
    for_each_element<T>(call, matmul.d, true, [&](T& element, std::size_t i) {
      const Real sum = matmul.bias ? sums[i] + bias[i % m] : sums[i];
      element = static_cast<T>(matmul.is_rectified && sum < 0 ? 0 : sum);
    });
  });
}

}  // namespace

cudaDataType scale_type_of(cublasComputeType_t computation) {
  if (computation == CUBLAS_COMPUTE_16F || computation == CUBLAS_COMPUTE_16F_PEDANTIC)
    return CUDA_R_16F;
  if (computation == CUBLAS_COMPUTE_64F || computation == CUBLAS_COMPUTE_64F_PEDANTIC)
    return CUDA_R_64F;
  if (computation == CUBLAS_COMPUTE_32I || computation == CUBLAS_COMPUTE_32I_PEDANTIC)
    return CUDA_R_32I;
  return CUDA_R_32F;
}

MatmulOperand moved_by(MatmulOperand operand, long long elements) {
  with_type(operand.type, [&]<typename T>(T) {
    operand.start = as_pointer(address_of(operand.start) + elements * sizeof(T));
  });
  return operand;
}

void check_matmul(const Matmul& matmul) {
  const auto& [a, b, c, d] = std::tie(matmul.a, matmul.b, matmul.c, matmul.d);
  for (const MatmulOperand& operand : {a, b, c, d}) {
    with_type(operand.type, [](auto) {});
    refuse_if(operand.rows < 0 || operand.columns < 0, "a size is negative");
    refuse_if(operand.pitch < std::max(operand.is_transposed ? operand.columns : operand.rows, 1),
              "a leading dimension is too small");
  }
  refuse_if(a.columns != b.rows || a.rows != d.rows || b.columns != d.columns || c.rows != d.rows ||
                c.columns != d.columns,
            "the shapes of the matrices do not match");
  const cudaDataType scale = scale_type_of(matmul.computation);
  const bool are_factors_narrow = a.type == CUDA_R_16F || a.type == CUDA_R_16BF;
  const bool fits = scale == CUDA_R_32F && are_factors_narrow ? d.type == a.type || d.type == scale
                                                              : a.type == scale && d.type == scale;
  refuse_if(!fits || a.type != b.type || c.type != d.type,
            "its matrix types do not match its compute type", cudaErrorNotSupported);
}

void submit_matmul(const char* name, cudaStream_t stream, const Matmul& matmul) {
  check_matmul(matmul);
  with_type(scale_type_of(matmul.computation), [&]<typename Scale>(Scale) {
    using Real = std::conditional_t<std::is_same_v<Scale, double>, double, float>;
    const Scalar alpha(matmul.are_scalars_on_device, static_cast<const Scale*>(matmul.alpha));
    const Scalar beta(matmul.are_scalars_on_device, static_cast<const Scale*>(matmul.beta));
    submit_blas(name, stream, [=](const BlasCall& call) {
      multiply(call, matmul, static_cast<Real>(alpha.value(call)),
               static_cast<Real>(beta.value(call)));
    });
  });
}

}  // namespace sim
