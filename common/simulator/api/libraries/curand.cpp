// cuRAND's host API. A generator for the device is really one of cuRAND's generators for the host,
// which give the same numbers, and its output is queued like a copy. The linker's --wrap option
// sends calls here; __real_ names reach the library.
#include <curand.h>

#include <map>
#include <vector>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::uint64_t work_of_generator = 5'000'000;  // to seed its thousands of states

// With their streams. A global's destructor may destroy one, so this is never destroyed.
std::map<curandGenerator_t, cudaStream_t>& device_generators() {
  static auto& generators = *new std::map<curandGenerator_t, cudaStream_t>;
  return generators;
}

template <typename T, typename... Parameters>
curandStatus_t generate(const char* name,
                        curandStatus_t (*real)(curandGenerator_t, T*, std::size_t, Parameters...),
                        curandGenerator_t generator, T* out, std::size_t n,
                        Parameters... parameters) {
  const auto found = device_generators().find(generator);
  if (found == device_generators().end()) return real(generator, out, n, parameters...);
  std::vector<std::byte> values(driver().spend(n, true) ? n * sizeof(T) : 0);
  const curandStatus_t status =
      values.empty() && n > 0
          ? CURAND_STATUS_SUCCESS
          : real(generator, reinterpret_cast<T*>(values.data()), n, parameters...);
  if (status != CURAND_STATUS_SUCCESS || n == 0) return status;
  const cudaError_t error = submit("curandGenerate", found->second,
                                   RandomNumbers{name, out, n * sizeof(T), std::move(values)});
  return error == cudaSuccess ? status : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
extern "C" {

decltype(curandSetStream) __real_curandSetStream;
decltype(curandDestroyGenerator) __real_curandDestroyGenerator;

curandStatus_t __wrap_curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  driver().spend(work_of_generator);
  const curandStatus_t status = curandCreateGeneratorHost(generator, type);
  if (status != CURAND_STATUS_SUCCESS) return status;
  device_generators()[*generator] = nullptr;
  driver().create(CallersObject{ObjectKind::random_generator, *generator});
  return status;
}

curandStatus_t __wrap_curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (!device_generators().contains(generator)) return __real_curandSetStream(generator, stream);
  device_generators()[generator] = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t __wrap_curandDestroyGenerator(curandGenerator_t generator) {
  if (device_generators().erase(generator) != 0)
    destroy("curandDestroyGenerator", ObjectKind::random_generator, generator);
  return __real_curandDestroyGenerator(generator);
}

#define SIM_UNIFORM(name, T)                                                         \
  decltype(name) __real_##name;                                                      \
  curandStatus_t __wrap_##name(curandGenerator_t generator, T* out, std::size_t n) { \
    return generate(#name, __real_##name, generator, out, n);                        \
  }
SIM_UNIFORM(curandGenerate, unsigned)
SIM_UNIFORM(curandGenerateLongLong, unsigned long long)
SIM_UNIFORM(curandGenerateUniform, float)
SIM_UNIFORM(curandGenerateUniformDouble, double)

#define SIM_NORMAL(name, T)                                                                \
  decltype(name) __real_##name;                                                            \
  curandStatus_t __wrap_##name(curandGenerator_t generator, T* out, std::size_t n, T mean, \
                               T deviation) {                                              \
    return generate(#name, __real_##name, generator, out, n, mean, deviation);             \
  }
SIM_NORMAL(curandGenerateNormal, float)
SIM_NORMAL(curandGenerateNormalDouble, double)
SIM_NORMAL(curandGenerateLogNormal, float)
SIM_NORMAL(curandGenerateLogNormalDouble, double)

decltype(curandGeneratePoisson) __real_curandGeneratePoisson;
curandStatus_t __wrap_curandGeneratePoisson(curandGenerator_t generator, unsigned* out,
                                            std::size_t n, double mean) {
  return generate("curandGeneratePoisson", __real_curandGeneratePoisson, generator, out, n, mean);
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
