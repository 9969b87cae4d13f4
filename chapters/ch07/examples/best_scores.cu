// Finds each team's best score, twice: with every atomic on global memory, and
// with a private copy of the table for each block.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int teams = 200;
constexpr int block_size = 256;

struct alignas(4) Game {
  unsigned short team;
  unsigned short score;
};

__global__ void direct(const Game* games, std::size_t n, unsigned* best) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (; i < n; i += threads) {
    const Game game = games[i];
    atomicMax(&best[game.team], game.score);
  }
}

__global__ void privatized(const Game* games, std::size_t n, unsigned* best) {
  __shared__ unsigned own[teams];
  for (int t = threadIdx.x; t < teams; t += blockDim.x) own[t] = 0;
  __syncthreads();  // the table is cleared before anyone uses it

  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (; i < n; i += threads) {
    const Game game = games[i];
    atomicMax(&own[game.team], game.score);
  }
  __syncthreads();  // the table is complete before anyone passes it on

  for (int t = threadIdx.x; t < teams; t += blockDim.x) {
    atomicMax(&best[t], own[t]);
  }
}

int main() try {
  constexpr std::size_t n = 1 << 22;
  std::vector<Game> host(n);
  std::vector<unsigned> expected(teams);
  unsigned long long random = 1;
  for (Game& game : host) {
    random = random * 6364136223846793005 + 1;
    game.team = (random >> 48) % teams;
    game.score = (random >> 24) % (100 * game.team + 100);
    expected[game.team] = std::max<unsigned>(expected[game.team], game.score);
  }
  const DeviceBuffer<Game> games(n);
  const DeviceBuffer<unsigned> best(teams);
  CUDA_CHECK(cudaMemcpy(games.data(), host.data(), games.bytes(),
                        cudaMemcpyHostToDevice));

  const int blocks = 8 * multiprocessor_count();
  for (const auto kernel : {direct, privatized}) {
    CUDA_CHECK(cudaMemset(best.data(), 0, best.bytes()));
    kernel<<<blocks, block_size>>>(games.data(), n, best.data());
    CUDA_CHECK(cudaGetLastError());
    std::vector<unsigned> answer(teams);
    CUDA_CHECK(cudaMemcpy(answer.data(), best.data(), best.bytes(),
                          cudaMemcpyDeviceToHost));
    std::printf("The best score of team 7 is %u\n", answer[7]);
    if (answer != expected) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
