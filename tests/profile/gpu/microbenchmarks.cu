// Measures the constants of a card, for common/simulator/include/device_spec.hpp.
//
//   ./workbook run --gpu tests/profile/gpu/microbenchmarks.cu
#include <cstdio>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"
#include "timing.cuh"

namespace {

constexpr unsigned words = 1 << 28;
constexpr unsigned threads = 256;

__device__ unsigned index_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned hashed(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352d;
  x = (x ^ x >> 15) * 0x846ca68b;
  return x ^ x >> 16;
}

__global__ void nothing() {}

__global__ void count_cycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

__global__ void copy(const uint4* from, uint4* to) { to[index_in_grid()] = from[index_in_grid()]; }

// The test is never true, and keeps the loads.
__global__ void read_again(uint4* data, unsigned mask, int rounds) {
  unsigned sum = 0;
  for (int i = 0; i < rounds; ++i) sum += __ldcg(data + ((index_in_grid() + i * 65'536) & mask)).x;
  if (sum == 1) data[0].x = sum;
}

__global__ void read_at_random(unsigned* data) {
  if (data[hashed(index_in_grid()) % words] == 1) data[0] = 1;
}

__global__ void write_at_random(unsigned* data) { data[hashed(index_in_grid()) % words] = 0; }

// Every word is 0, so each address waits for the load before it.
__global__ void chase(unsigned* data, unsigned mask, unsigned first, int steps) {
  unsigned at = first;
  for (int i = 0; i < steps; ++i) at = (at + __ldcg(data + at) + 1056) & mask;
  if (at == 1) data[0] = at;
}

__global__ void add_to(float* sums, unsigned mask, unsigned stride) {
  atomicAdd(sums + (index_in_grid() * stride & mask), 0.0F);
}

__global__ void add_in_shared(float* result, int rounds) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < rounds; ++i) atomicAdd(&sums[threadIdx.x / 4 * 4], 1.0F);
  __syncthreads();
  if (sums[threadIdx.x] < 0) *result = 0;
}

void print(const char* name, double value) { std::printf("%-28s %.4g\n", name, value); }

}  // namespace

int main() try {
  const workbook::DeviceBuffer<unsigned> buffer(words);
  unsigned* data = buffer.data();
  auto* packs = reinterpret_cast<uint4*>(data);
  auto* sums = reinterpret_cast<float*>(data);
  CUDA_CHECK(cudaMemset(data, 0, words * sizeof(unsigned)));
  const unsigned multiprocessors = workbook::multiprocessor_count();

  const double hertz = 2e7 / seconds_of([] { count_cycles<<<1, 1>>>(20'000'000); });
  print("hertz", hertz);
  print("launch_seconds", seconds_of([] { nothing<<<1, 32>>>(); }));
  for (const unsigned size : {32, 256, 1024}) {
    const double seconds = seconds_of([&] { nothing<<<1 << 20, size>>>(); }) / (1 << 20);
    std::printf("cycles_to_start_block, of %u   %.4g\n", size, seconds * multiprocessors * hertz);
  }

  print("dram_bytes_per_second", 4.0 * words / seconds_of([&] {
                                   copy<<<words / 8 / threads, threads>>>(packs, packs + words / 8);
                                 }));
  print("l2_bytes_per_second", 16.0 * (1 << 26) / seconds_of([&] {
                                 read_again<<<4096, threads>>>(packs, (1 << 18) - 1, 64);
                               }));
  print("scattered_reads_per_second",
        (1 << 24) / seconds_of([&] { read_at_random<<<(1 << 24) / threads, threads>>>(data); }));
  print("scattered_writes_per_second",
        (1 << 24) / seconds_of([&] { write_at_random<<<(1 << 24) / threads, threads>>>(data); }));

  print("l2_cycles",
        hertz / 4096 * seconds_of([&] { chase<<<1, 1>>>(data, (1 << 18) - 1, 0, 4096); }));
  unsigned first = 0;  // each launch goes where none has been
  print("dram_cycles", hertz / 4096 * seconds_of([&] {
                         chase<<<1, 1>>>(data, words - 1, first += 1 << 23, 4096);
                       }));

  const auto atomics = [&](unsigned mask, unsigned stride) {
    return (1 << 20) / seconds_of([&] { add_to<<<4096, threads>>>(sums, mask, stride); });
  };
  print("atomics_on_one_address", atomics(0, 1));
  print("atomics_on_one_line", atomics(31, 1));
  print("atomics_scattered", atomics((1 << 20) - 1, 1057));
  print("atomics_coalesced", atomics((1 << 20) - 1, 1));
  print("cycles_of_shared_float_add", hertz / (8 * 8 * 256) * seconds_of([&] {
                                        add_in_shared<<<8 * multiprocessors, threads>>>(sums, 256);
                                      }));

  constexpr std::size_t bytes = 1 << 26;
  std::vector<char> host(bytes);
  const auto upload = [&] { cudaMemcpyAsync(data, host.data(), bytes, cudaMemcpyHostToDevice); };
  print("pageable_bytes_per_second", bytes / seconds_of(upload));
  CUDA_CHECK(cudaHostRegister(host.data(), bytes, cudaHostRegisterDefault));
  print("pinned_bytes_per_second", bytes / seconds_of(upload));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
