// The runtime's last error. The errors' names come from generators/error_texts.cpp.
#include "common/simulator/api/api.hpp"

cudaError_t cudaPeekAtLastError() {
  const cudaError_t sticky = sim::driver().info().sticky_error;
  return sticky != cudaSuccess ? sticky : sim::last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  sim::last_error = cudaSuccess;
  return error;
}
