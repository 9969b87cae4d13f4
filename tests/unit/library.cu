// A shared library with a mistake in its host code.
#include <cuda_runtime.h>

__global__ void nothing() {}

void launch_with_no_blocks() {
  nothing<<<0, 1>>>();
  cudaGetLastError();
}
