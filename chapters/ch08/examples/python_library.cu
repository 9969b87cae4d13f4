// A kernel behind a function that other languages can call. from_python.py
// loads this file as a library. Its main makes the same call from C++.
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

// Three steps in one pass: multiply, add, and replace what is negative by 0.
__global__ void ramp_kernel(const float* in, float* out, std::size_t n,
                            float slope, float offset) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fmaxf(slope * in[i] + offset, 0);
}

// It returns a status, because an exception cannot cross into Python.
extern "C" int ramp(const float* in, float* out, std::size_t n, float slope,
                    float offset, cudaStream_t stream) {
  if (n == 0) return cudaSuccess;
  ramp_kernel<<<ceil_div(n, 256), 256, 0, stream>>>(in, out, n, slope, offset);
  return cudaGetLastError();
}

int main() try {
  float host[] = {-3, 0, 4};
  const DeviceBuffer<float> in(3);
  const DeviceBuffer<float> out(3);
  CUDA_CHECK(cudaMemcpy(in.data(), host, sizeof host, cudaMemcpyDefault));
  CUDA_CHECK(cudaError_t(ramp(in.data(), out.data(), 3, 2, 1, nullptr)));
  CUDA_CHECK(cudaMemcpy(host, out.data(), sizeof host, cudaMemcpyDefault));

  std::printf("%g %g %g\n", host[0], host[1], host[2]);
  return host[0] == 0 && host[1] == 1 && host[2] == 9 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
