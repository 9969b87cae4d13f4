// CUB, as far as the labs use it, for the simulator. The host does the work.
#include <curand.h>

#include "common/cuda/curand_check.hpp"
#include "common/lab/measure/arrays.hpp"
#include "tests/ch05/rivals.hpp"

namespace {

using lab::to_host;

curandGenerator_t philox_on(cudaStream_t stream) {
  static curandGenerator_t generator = nullptr;
  if (generator == nullptr) {
    CURAND_CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  }
  CURAND_CHECK(curandSetStream(generator, stream));
  return generator;
}

}  // namespace

void ch05::library_uniform(float* out, std::size_t n, cudaStream_t stream) {
  CURAND_CHECK(curandGenerateUniform(philox_on(stream), out, n));
}

void ch05::library_normal(float* out, std::size_t n, cudaStream_t stream) {
  CURAND_CHECK(curandGenerateNormal(philox_on(stream), out, n, 0, 1));
}

void ch05::library_pi(unsigned long long* hits, float* draws, std::size_t samples,
                      cudaStream_t stream) {
  library_uniform(draws, 2 * samples, stream);
  const std::vector<float> xy = to_host(draws, 2 * samples);
  unsigned long long count = 0;
  for (std::size_t i = 0; i < xy.size(); i += 2)
    count += xy[i] * xy[i] + xy[i + 1] * xy[i + 1] <= 1;
  lab::copy(hits, &count, 1);
}
