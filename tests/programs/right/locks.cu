#include "expect.hpp"

namespace {

__global__ void count_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  ++*count;
  __threadfence();
  atomicExch(lock, 0);
}

// Each block waits for the one before it.
__global__ void relay(volatile int* turn, int* trail) {
  const int block = static_cast<int>(blockIdx.x);
  while (*turn != block) continue;
  __threadfence();
  trail[block] = block == 0 ? 1 : trail[block - 1] + 1;
  __threadfence();
  *turn = block + 1;
}

__global__ void overwrite(int* unwritten) { atomicExch(unwritten, 7); }

}  // namespace

int main() {
  int* words = managed<int>(3);
  int* trail = managed<int>(20);
  int* unwritten = nullptr;
  SUCCEEDS(cudaMalloc(&unwritten, sizeof(int)));
  count_under_lock<<<3, 40>>>(words, words + 1);
  relay<<<20, 1>>>(words + 2, trail);
  overwrite<<<1, 2>>>(unwritten);
  int seven = 0;
  SUCCEEDS(cudaMemcpy(&seven, unwritten, sizeof seven, cudaMemcpyDeviceToHost));
  EXPECT(words[1] == 120 && trail[19] == 20 && seven == 7);
}
