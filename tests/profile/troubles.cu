// A sound kernel, and then one for each trouble. A comment gives the topic at the line to blame.
#include <cuda_runtime.h>

namespace {

constexpr int n = 1 << 24;

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void copy_packs(const float4* in, float4* out) { out[place()] = in[place()]; }

__global__ void read_apart(const float* in, float* out) {
  out[place()] = in[place() % 4096 * 4096 + place() / 4096];  // uncoalesced
}

__global__ void read_columns(float* out, int rounds) {
  __shared__ float tile[32][32];
  for (int i = threadIdx.x; i < 1024; i += 256) tile[i / 32][i % 32] = 1;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < rounds; ++i) sum += tile[threadIdx.x % 32][i % 32];  // bank-conflict
  out[place()] = sum;
}

__global__ void add_up(const float* in, float* out) {
  atomicAdd(out, in[place()]);  // too-many-atomics
}

__global__ void copy_alone(const float* in, float* out) {
  for (int i = place(); i < n; i += 32) out[i] = in[i];  // not-split
}

__global__ void take_remainders(unsigned* out, unsigned rounds) {
  unsigned x = place();
  for (unsigned i = 1; i < rounds; ++i) x += x % i;  // slow-instructions
  out[place()] = x;
}

__global__ void work_in_one_lane(float* out, int rounds) {
  float x = out[place()];
  if (threadIdx.x % 32 != 0) return;
  for (int i = 0; i < rounds; ++i) x = x * x + 1;  // divergence
  out[place()] = x;
}

__global__ void count_in_array(float* out, int rounds) {
  float counts[64] = {};
  for (int i = 0; i < rounds; ++i) counts[(place() * 7 + i * i) % 64] += 1;  // local-memory
  out[place()] = counts[place() % 64];
}

__global__ void copy_with_room(const float4* in, float4* out) {
  out[place()] = in[place()];  // occupancy
}

}  // namespace

int main() {
  float* in = nullptr;
  float* out = nullptr;
  for (float** array : {&in, &out}) {
    cudaMalloc(array, n * sizeof(float));
    cudaMemset(*array, 0, n * sizeof(float));
  }
  copy_packs<<<n / 1024, 256>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  read_apart<<<n / 256, 256>>>(in, out);
  read_columns<<<16'384, 256>>>(out, 256);
  add_up<<<n / 256, 256>>>(in, out);
  copy_alone<<<1, 32>>>(in, out);
  take_remainders<<<16'384, 256>>>(reinterpret_cast<unsigned*>(out), 256);
  work_in_one_lane<<<16'384, 256>>>(out, 1024);
  count_in_array<<<16'384, 256>>>(out, 128);
  copy_with_room<<<n / 512, 128, 48 << 10>>>(reinterpret_cast<float4*>(in),
                                             reinterpret_cast<float4*>(out));
  cudaDeviceSynchronize();
}
