// cuRAND's host API. A generator for the device is really one of cuRAND's generators for the host,
// which give the same numbers, and its output is queued like a copy. These functions come before
// the library's own when a program is linked.
#include <curand.h>
#include <dlfcn.h>

#include <map>
#include <vector>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::uint64_t work_of_generator = 5'000'000;  // to seed its thousands of states

struct DeviceGenerator {
  cudaStream_t stream = nullptr;
  bool has_states = false;  // the real one allocates them at its first use
  bool is_seeded = false;   // and fills them at its first use after a new seed or offset
};

// A global's destructor may destroy one, so this is never destroyed.
std::map<curandGenerator_t, DeviceGenerator>& device_generators() {
  static auto& generators = *new std::map<curandGenerator_t, DeviceGenerator>;
  return generators;
}

// Null for one of the host's.
DeviceGenerator* on_device(curandGenerator_t generator) {
  const auto found = device_generators().find(generator);
  return found == device_generators().end() ? nullptr : &found->second;
}

curandStatus_t make_states(DeviceGenerator& generator) {
  if (generator.has_states && driver().info().sticky_error != cudaSuccess)
    return CURAND_STATUS_LAUNCH_FAILURE;
  generator.has_states =
      generator.has_states || api("a generator's first use, which allocates memory,",
                                  [] { driver().refuse_in_capture(std::nullopt); }) == cudaSuccess;
  return generator.has_states ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

curandStatus_t after_new_start(curandGenerator_t generator, curandStatus_t status) {
  DeviceGenerator* own = on_device(generator);
  if (own != nullptr && status == CURAND_STATUS_SUCCESS) own->is_seeded = false;
  return status;
}

template <typename T, typename... Parameters>
curandStatus_t generate(const char* name,
                        curandStatus_t (*real)(curandGenerator_t, T*, std::size_t, Parameters...),
                        curandGenerator_t generator, T* out, std::size_t n,
                        Parameters... parameters) {
  DeviceGenerator* own = on_device(generator);
  if (own == nullptr) return real(generator, out, n, parameters...);
  const auto generate_to = [=](std::byte* values) {
    return real(generator, reinterpret_cast<T*>(values), n, parameters...);
  };
  curandStatus_t status = make_states(*own);
  if (status != CURAND_STATUS_SUCCESS || n == 0) return status;
  RandomNumbers numbers{name, out, n * sizeof(T), {}, generator};
  numbers.values.resize(driver().spend(n, true) ? numbers.bytes : 0);
  if (!numbers.values.empty()) status = generate_to(numbers.values.data());
  if (status != CURAND_STATUS_SUCCESS) return status;
  // A graph that has captured the seeding too starts again at each launch.
  if (std::exchange(own->is_seeded, true)) numbers.generate_more = generate_to;
  const cudaError_t error = submit("curandGenerate", own->stream, std::move(numbers));
  return error == cudaSuccess ? status : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define SIM_REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

extern "C" {

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  driver().spend(work_of_generator);
  const curandStatus_t status = curandCreateGeneratorHost(generator, type);
  if (status != CURAND_STATUS_SUCCESS) return status;
  device_generators()[*generator] = {};
  driver().create(CallersObject{ObjectKind::random_generator, *generator});
  return status;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (on_device(generator) == nullptr) return SIM_REAL(curandSetStream)(generator, stream);
  on_device(generator)->stream = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (device_generators().erase(generator) != 0)
    destroy("curandDestroyGenerator", ObjectKind::random_generator, generator);
  return SIM_REAL(curandDestroyGenerator)(generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (DeviceGenerator* own = on_device(generator)) {
    if (const curandStatus_t status = make_states(*own); status != CURAND_STATUS_SUCCESS)
      return status;
    own->is_seeded = true;
  }
  return SIM_REAL(curandGenerateSeeds)(generator);
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return after_new_start(generator, SIM_REAL(curandSetPseudoRandomGeneratorSeed)(generator, seed));
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return after_new_start(generator, SIM_REAL(curandSetGeneratorOffset)(generator, offset));
}

// The dynamic order is whichever suits the card, and a generator for the host does not have it.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  if (on_device(generator) != nullptr && order == CURAND_ORDERING_PSEUDO_DYNAMIC)
    order = CURAND_ORDERING_PSEUDO_DEFAULT;
  return after_new_start(generator, SIM_REAL(curandSetGeneratorOrdering)(generator, order));
}

#define SIM_UNIFORM(name, T)                                                \
  curandStatus_t name(curandGenerator_t generator, T* out, std::size_t n) { \
    return generate(#name, SIM_REAL(name), generator, out, n);              \
  }
SIM_UNIFORM(curandGenerate, unsigned)
SIM_UNIFORM(curandGenerateLongLong, unsigned long long)
SIM_UNIFORM(curandGenerateUniform, float)
SIM_UNIFORM(curandGenerateUniformDouble, double)

#define SIM_NORMAL(name, T)                                                                      \
  curandStatus_t name(curandGenerator_t generator, T* out, std::size_t n, T mean, T deviation) { \
    return generate(#name, SIM_REAL(name), generator, out, n, mean, deviation);                  \
  }
SIM_NORMAL(curandGenerateNormal, float)
SIM_NORMAL(curandGenerateNormalDouble, double)
SIM_NORMAL(curandGenerateLogNormal, float)
SIM_NORMAL(curandGenerateLogNormalDouble, double)

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* out, std::size_t n,
                                     double mean) {
  return generate("curandGeneratePoisson", SIM_REAL(curandGeneratePoisson), generator, out, n,
                  mean);
}
}
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
