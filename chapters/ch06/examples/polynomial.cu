// Evaluates a polynomial at many points. Its coefficients start on the host,
// and reach the kernel in two ways: as a constant array, and as an argument.
#include <cstdio>
#include <cstring>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/stream.hpp"

using namespace workbook;

constexpr int terms = 4;
constexpr int points = 64;

__constant__ float table[terms];

__global__ void from_table(float* out) {
  float sum = 0;
  for (int k = 0; k < terms; ++k) sum = sum * threadIdx.x + table[k];
  out[threadIdx.x] = sum;
}

void by_table(const float* coefficients, float* out, cudaStream_t stream) {
  CUDA_CHECK(cudaMemcpyToSymbolAsync(table, coefficients, sizeof table, 0,
                                     cudaMemcpyHostToDevice, stream));
  from_table<<<1, points, 0, stream>>>(out);
  CUDA_CHECK(cudaGetLastError());
}

struct Polynomial {
  float at[terms];
};

__global__ void from_argument(Polynomial polynomial, float* out) {
  float sum = 0;
  for (int k = 0; k < terms; ++k) sum = sum * threadIdx.x + polynomial.at[k];
  out[threadIdx.x] = sum;
}

void by_argument(const float* coefficients, float* out, cudaStream_t stream) {
  Polynomial polynomial;
  std::memcpy(polynomial.at, coefficients, sizeof polynomial.at);
  from_argument<<<1, points, 0, stream>>>(polynomial, out);
  CUDA_CHECK(cudaGetLastError());
}

int main() try {
  const float cube_of_next[terms] = {1, 3, 3, 1};  // (x + 1)^3
  const Stream stream;
  int wrong = 0;
  for (const auto evaluate : {by_table, by_argument}) {
    const DeviceBuffer<float> out(points);
    evaluate(cube_of_next, out.data(), stream);
    stream.synchronize();
    float values[points];
    CUDA_CHECK(cudaMemcpy(values, out.data(), out.bytes(), cudaMemcpyDefault));
    for (int x = 1; x <= points; ++x) wrong += values[x - 1] != x * x * x;
  }
  std::printf("%d values are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
