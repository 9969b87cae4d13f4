#include "common/support/toolchain/removals.hpp"

#include <regex>

namespace toolchain {
namespace {

struct Removal {
  const char* pattern;  // in nvcc's message, or in g++'s
  const char* advice;   // $1 is the pattern's first group
};

#define QUOTED(name) "[\"']" name "[\"']"
#define UNDEFINED(name) QUOTED(name) " (?:is undefined|was not declared)"
#define PROPERTY(name) "cudaDeviceProp[\"'] has no member (?:named )?" QUOTED(name)
#define USE_ATTRIBUTE(name) \
  "CUDA 13 removed cudaDeviceProp::$1. Use cudaDeviceGetAttribute(&value, " name ", device)."

constexpr Removal removals[]{
    {UNDEFINED("cudaThread(Synchronize|[GS]etLimit|[GS]etCacheConfig)"),
     "CUDA 13 removed cudaThread$1. Use cudaDevice$1."},
    {UNDEFINED("cudaThreadExit"), "CUDA 13 removed cudaThreadExit. Use cudaDeviceReset."},
    {UNDEFINED("(cudaSetDoubleFor(?:Device|Host))"),
     "CUDA 13 removed $1. Leave the call out: every card has doubles."},
    {UNDEFINED("(cudaLaunchCooperativeKernelMultiDevice|cudaLaunchParams)"),
     "CUDA 13 removed $1. Use cudaLaunchCooperativeKernel on each GPU."},
    {UNDEFINED("(PFN_cuTensorMap(?:EncodeTiled|EncodeIm2col|ReplaceAddress))"),
     "CUDA 13 removed $1. Use $1_v12000."},
    {PROPERTY("(clockRate)"), USE_ATTRIBUTE("cudaDevAttrClockRate")},
    {PROPERTY("(memoryClockRate)"), USE_ATTRIBUTE("cudaDevAttrMemoryClockRate")},
    {PROPERTY("(computeMode)"), USE_ATTRIBUTE("cudaDevAttrComputeMode")},
    {PROPERTY("(kernelExecTimeoutEnabled)"), USE_ATTRIBUTE("cudaDevAttrKernelExecTimeout")},
    {PROPERTY("(singleToDoublePrecisionPerfRatio)"),
     USE_ATTRIBUTE("cudaDevAttrSingleToDoublePrecisionPerfRatio")},
    {PROPERTY("(deviceOverlap)"), "CUDA 13 removed cudaDeviceProp::$1. Use asyncEngineCount > 0."},
    {PROPERTY("(maxTexture1DLinear)"),
     "CUDA 13 removed cudaDeviceProp::$1. Use cudaDeviceGetTexture1DLinearMaxWidth."},
    {PROPERTY("(cooperativeMultiDeviceLaunch)"),
     "CUDA 13 removed cudaDeviceProp::$1, and such launches. Use cooperativeLaunch for one GPU."},
    {"(?:convert|conversion).*" QUOTED("int") " to " QUOTED("cudaMemLocation"),
     "In CUDA 13, cudaMemPrefetchAsync and cudaMemAdvise take "
     "cudaMemLocation{cudaMemLocationTypeDevice, device} "
     "in place of the device's number. The prefetch also takes flags, 0, before its stream."},
    {"(?:incompatible with|conversion from|cannot convert).*cudaGraphEdgeData",
     "In CUDA 13, a call that takes a graph's edges also takes their cudaGraphEdgeData, before "
     "their count. Pass nullptr there."},
    {QUOTED("cub") " has no member " QUOTED("Sum"),
     "CUDA 13 removed cub::Sum. Use cuda::std::plus<>."},
    {QUOTED("cub") " has no member " QUOTED("Max"),
     "CUDA 13 removed cub::Max. Use cuda::maximum<>."},
    {QUOTED("cub") " has no member " QUOTED("Min"),
     "CUDA 13 removed cub::Min. Use cuda::minimum<>."},
    {"texture is not a template|" UNDEFINED("cuda(?:Bind|Unbind)Texture\\w*"),
     "CUDA 12 removed texture references. Use a cudaTextureObject_t, from "
     "cudaCreateTextureObject."},
    {UNDEFINED("(__shfl(?:_up|_down|_xor)?|__ballot|__any|__all)"),
     "Cards from sm_70 do not have $1. Use $1_sync, which first takes a mask of lanes."}};

#undef QUOTED
#undef UNDEFINED
#undef PROPERTY
#undef USE_ATTRIBUTE

}  // namespace

std::string replacements_for(const std::string& errors) {
  std::string lines;
  for (const auto& [pattern, advice] : removals) {
    if (std::smatch found; std::regex_search(errors, found, std::regex(pattern)))
      lines += '\n' + found.format(advice);
  }
  return lines;
}

}  // namespace toolchain
