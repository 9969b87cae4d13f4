extern __device__ int step;
__device__ int in_steps(int value);

namespace {
// step.cu has a private function of the same name.
__device__ __noinline__ int adjusted(int value) { return value + step; }
}  // namespace

__global__ void count_kernel(int* out) {
  out[threadIdx.x] = adjusted(in_steps(static_cast<int>(threadIdx.x)));
}

// Fills 8 elements. More threads than that write past their end.
extern "C" int count(int* host, int threads) {
  int* out = nullptr;
  cudaMalloc(&out, 8 * sizeof(int));
  count_kernel<<<1, threads>>>(out);
  const cudaError_t status = cudaMemcpy(host, out, 8 * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(out);
  return status;
}
