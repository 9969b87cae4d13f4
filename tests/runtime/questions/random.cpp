// cuRAND's generators for the device.
#include "tests/runtime/questions/setup.hpp"

namespace questions::random {

curandGenerator_t new_generator(curandRngType_t type = CURAND_RNG_PSEUDO_PHILOX4_32_10) {
  return result_of(curandCreateGenerator, type);
}

template <typename T>
T* room() {
  return upload(std::vector<T>(8));
}

Answer bits(curandGenerator_t generator, int n = 2) {
  auto* out = room<unsigned>();
  return {curandGenerate(generator, out, n), contents(out, n)};
}

QUESTION(unknown_type) {
  return curandCreateGenerator(unused<curandGenerator_t>(), unnamed<curandRngType_t>(7));
}

QUESTION(null_generator) {
  return {curandGenerate(nullptr, room<unsigned>(), 2), curandSetStream(nullptr, nullptr),
          curandDestroyGenerator(nullptr)};
}

QUESTION(xorwow) { return bits(new_generator(CURAND_RNG_PSEUDO_XORWOW)); }

QUESTION(mrg32k3a) { return bits(new_generator(CURAND_RNG_PSEUDO_MRG32K3A)); }

QUESTION(mtgp32) { return bits(new_generator(CURAND_RNG_PSEUDO_MTGP32)); }

QUESTION(philox_continues) {
  curandGenerator_t generator = new_generator();
  return {bits(generator, 3), bits(generator, 3)};
}

QUESTION(sobol_in_two_dimensions) {
  curandGenerator_t generator = new_generator(CURAND_RNG_QUASI_SOBOL32);
  return {curandSetQuasiRandomGeneratorDimensions(generator, 2), bits(generator, 6),
          bits(generator, 3)};
}

QUESTION(seed_and_offset) {
  curandGenerator_t generator = new_generator();
  return {curandSetPseudoRandomGeneratorSeed(generator, 7), curandSetGeneratorOffset(generator, 5),
          bits(generator)};
}

QUESTION(seed_set_again) {
  curandGenerator_t generator = new_generator();
  return {bits(generator), curandSetPseudoRandomGeneratorSeed(generator, 0), bits(generator)};
}

QUESTION(options_of_the_other_kind) {
  return {curandSetPseudoRandomGeneratorSeed(new_generator(CURAND_RNG_QUASI_SOBOL32), 1),
          curandSetQuasiRandomGeneratorDimensions(new_generator(), 2),
          curandSetGeneratorOrdering(new_generator(), CURAND_ORDERING_QUASI_DEFAULT)};
}

QUESTION(dynamic_ordering) {
  curandGenerator_t generator = new_generator();
  return {curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DYNAMIC),
          curandGenerate(generator, room<unsigned>(), 2)};
}

QUESTION(generate_nothing) { return curandGenerate(new_generator(), nullptr, 0); }

QUESTION(uniform) {
  auto* floats = room<float>();
  auto* doubles = room<double>();
  return {curandGenerateUniform(new_generator(), floats, 2), contents(floats, 2),
          curandGenerateUniformDouble(new_generator(), doubles, 2), contents(doubles, 2)};
}

QUESTION(normal) {
  auto* out = room<float>();
  return {curandGenerateNormal(new_generator(), out, 2, 10, 2), contents(out, 2)};
}

QUESTION(normal_of_odd_length) {
  return {curandGenerateNormal(new_generator(), room<float>(), 3, 0, 1),
          curandGenerateLogNormalDouble(new_generator(), room<double>(), 3, 0, 1)};
}

QUESTION(long_long_from_narrow_generator) {
  return curandGenerateLongLong(new_generator(), room<unsigned long long>(), 2);
}

QUESTION(poisson) {
  auto* out = room<unsigned>();
  return {curandGeneratePoisson(new_generator(), out, 4, 5), contents(out, 4),
          curandGeneratePoisson(new_generator(), out, 4, -1)};
}

QUESTION(generate_waits) {
  curandGenerator_t generator = new_generator();
  auto* out = room<unsigned>();
  return waits([=] { return curandGenerate(generator, out, 2); });
}

QUESTION(destroy_waits) {
  curandGenerator_t generator = new_generator();
  bits(generator);
  return waits_for(new_stream(), [=] { return curandDestroyGenerator(generator); });
}

QUESTION(after_a_fault) {
  curandGenerator_t generator = new_generator();
  auto* out = room<unsigned>();
  require(curandGenerate(generator, out, 2));
  require(launch(trap_kernel, nullptr));
  return {cudaDeviceSynchronize(), curandGenerate(generator, out, 2)};
}

QUESTION(first_use_in_capture) {
  curandGenerator_t generator = new_generator();
  auto* out = room<unsigned>();
  return in_capture([=](cudaStream_t stream) {
    require(curandSetStream(generator, stream));
    return curandGenerate(generator, out, 2);
  });
}

QUESTION(each_launch_of_a_capture) {
  curandGenerator_t generator = new_generator();
  auto* out = room<unsigned>();
  bits(generator);
  cudaStream_t stream = capturing();
  require(curandSetStream(generator, stream));
  require(curandGenerate(generator, out, 2));
  cudaGraphExec_t instance = instance_of(captured(stream));
  require(run(instance));
  const Answer first = contents(out, 2);
  return {run(instance), contents(out, 2).text == first.text ? "same numbers" : "new numbers"};
}

}  // namespace questions::random
