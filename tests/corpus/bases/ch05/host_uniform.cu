#include <curand.h>

#include "chapters/ch05/contract.hpp"
#include "common/cuda/curand_check.hpp"
#include "common/cuda/handle.hpp"

namespace workbook {
namespace {

using Generator = Handle<curandGenerator_t, curandDestroyGenerator>;

Generator make_generator(std::uint64_t seed, std::uint64_t offset,
                         cudaStream_t stream) {
  Generator generator;
  CURAND_CHECK(
      curandCreateGenerator(generator.address(), CURAND_RNG_PSEUDO_XORWOW));
  // cuRAND launches kernels of its own, on the default stream unless told.
  CURAND_CHECK(curandSetStream(generator, stream));
  CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, seed));
  CURAND_CHECK(curandSetGeneratorOffset(generator, offset));
  return generator;
}

}  // namespace

void host_uniform(float* out, std::size_t n, std::uint64_t seed,
                  std::uint64_t offset, cudaStream_t stream) {
  if (n == 0) return;
  const Generator generator = make_generator(seed, offset, stream);
  CURAND_CHECK(curandGenerateUniform(generator, out, n));
}

void host_uniform(double* out, std::size_t n, std::uint64_t seed,
                  std::uint64_t offset, cudaStream_t stream) {
  if (n == 0) return;
  const Generator generator = make_generator(seed, offset, stream);
  CURAND_CHECK(curandGenerateUniformDouble(generator, out, n));
}

}  // namespace workbook
