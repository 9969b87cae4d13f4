#include <stdexcept>

#include "tests/ch06/rivals.hpp"

#if __has_include(<npp.h>)
#include <dlfcn.h>
#include <npp.h>

#include <string>

#include "common/cuda/check.hpp"

namespace ch06 {
namespace {

using Filter = decltype(&nppiFilterBorder_32f_C1R_Ctx);

// Looked up when it is first wanted, so that no program has to be linked with NPP.
Filter filter() {
  static const std::string name = "libnppif.so." + std::to_string(NPP_VER_MAJOR);
  static void* const library = dlopen(name.c_str(), RTLD_LAZY);
  static void* const function =
      library == nullptr ? nullptr : dlsym(library, "nppiFilterBorder_32f_C1R_Ctx");
  return reinterpret_cast<Filter>(function);
}

NppStreamContext describe_card() {
  NppStreamContext context{};
  cudaDeviceProp card{};
  CUDA_CHECK(cudaGetDevice(&context.nCudaDeviceId));
  CUDA_CHECK(cudaGetDeviceProperties(&card, context.nCudaDeviceId));
  context.nMultiProcessorCount = card.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
  context.nSharedMemPerBlock = card.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = card.major;
  context.nCudaDevAttrComputeCapabilityMinor = card.minor;
  return context;
}

}  // namespace

bool has_npp() { return filter() != nullptr; }

void npp_convolve(const float* in, float* out, int width, int height, const float* reversed_weights,
                  int radius, cudaStream_t stream) {
  static NppStreamContext context = describe_card();
  context.hStream = stream;
  CUDA_CHECK(cudaStreamGetFlags(stream, &context.nStreamFlags));
  const int row_bytes = width * static_cast<int>(sizeof(float));
  const int side = 2 * radius + 1;
  const NppStatus status =
      filter()(in, row_bytes, {width, height}, {0, 0}, out, row_bytes, {width, height},
               reversed_weights, {side, side}, {radius, radius}, NPP_BORDER_REPLICATE, context);
  if (status != NPP_SUCCESS) throw std::runtime_error("NPP gives status " + std::to_string(status));
}

}  // namespace ch06

#else

bool ch06::has_npp() { return false; }

void ch06::npp_convolve(const float*, float*, int, int, const float*, int, cudaStream_t) {
  throw std::logic_error("this toolkit has no NPP");
}

#endif
