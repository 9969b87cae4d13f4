// The rival's kernel, for the simulator. The host does the work.
#include <vector>

#include "tests/ch08/rivals.hpp"
#include "tests/ch08/xorshift.hpp"

void ch08::scramble_on_device(std::uint32_t* values, std::size_t n, int rounds, cudaStream_t) {
  std::vector<std::uint32_t> host(n);
  CUDA_CHECK(cudaMemcpy(host.data(), values, n * sizeof(std::uint32_t), cudaMemcpyDeviceToHost));
  for (std::uint32_t& x : host) x = scrambled(x, rounds);
  CUDA_CHECK(cudaMemcpy(values, host.data(), n * sizeof(std::uint32_t), cudaMemcpyHostToDevice));
}
