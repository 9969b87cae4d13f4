#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/cuda/curand_check.hpp"
#include "common/cuda/handle.hpp"
#include "tests/runtime/fixture.hpp"

using Catch::Matchers::ContainsSubstring;
using Generator = workbook::Handle<curandGenerator_t, curandDestroyGenerator>;

TEST_CASE_METHOD(Runtime, "cuRAND refuses an odd number of normal values, and the check says why") {
  const workbook::DeviceBuffer<float> out(4);
  Generator generator;
  CURAND_CHECK(curandCreateGenerator(generator.address(), CURAND_RNG_PSEUDO_XORWOW));
  CHECK_THROWS_WITH(CURAND_CHECK(curandGenerateNormal(generator, out.data(), 3, 0, 1)),
                    ContainsSubstring("must be even"));
  CHECK_NOTHROW(CURAND_CHECK(curandGenerateNormal(generator, out.data(), 4, 0, 1)));
}

TEST_CASE_METHOD(Runtime, "a quasirandom generator takes no seed, and the check says why") {
  Generator generator;
  CURAND_CHECK(curandCreateGenerator(generator.address(), CURAND_RNG_QUASI_SOBOL32));
  CHECK_THROWS_WITH(CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, 1)),
                    ContainsSubstring("type of generator"));
}
