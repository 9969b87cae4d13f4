// A kernel behind a function that other languages can call. from_python.py and
// from_numpy.py load this file as a library. Its main makes the call from C++.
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

// The same for arrays on the host, such as NumPy's.
extern "C" int ramp_from_host(const float* in, float* out, std::size_t n,
                              float slope, float offset) try {
  const DeviceBuffer<float> copy(n);
  CUDA_CHECK(cudaMemcpy(copy.data(), in, copy.bytes(), cudaMemcpyDefault));
  const int status = ramp(copy.data(), copy.data(), n, slope, offset, nullptr);
  if (status != cudaSuccess) return status;
  return cudaMemcpy(out, copy.data(), copy.bytes(), cudaMemcpyDefault);
} catch (const CudaError& error) {
  std::puts(error.what());
  return cudaErrorUnknown;
}

int main() {
  float values[] = {-3, 0, 4};
  if (ramp_from_host(values, values, 3, 2, 1) != cudaSuccess) return 2;
  std::printf("%g %g %g\n", values[0], values[1], values[2]);
  return values[0] == 0 && values[1] == 1 && values[2] == 9 ? 0 : 1;
}
