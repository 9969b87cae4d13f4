#include "tests/instructions/machines.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <cstring>
#include <stdexcept>

#include "common/simulator/engine/scheduler.hpp"
#include "common/simulator/isa/decoder/module.hpp"

namespace instructions {
namespace {

constexpr std::size_t bytes = sizeof(std::uint32_t) * threads * words_per_thread;

// The driver's library is loaded by hand, since most machines that build this have none.
void* driver() {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

template <typename Function, typename... Arguments>
void call(const char* name, Arguments... arguments) {
  const CUresult result = reinterpret_cast<Function*>(dlsym(driver(), name))(arguments...);
  if (result != CUDA_SUCCESS)
    throw std::runtime_error(std::string(name) + " fails with " + std::to_string(result));
}
#define NAME_OF(function) #function
#define DRIVER(function, ...) call<decltype(function)>(NAME_OF(function), __VA_ARGS__)

Card open_card() try {
  if (driver() == nullptr) return {};
  DRIVER(cuInit, 0);
  int major = 0;
  int minor = 0;
  DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  CUcontext context = nullptr;
  DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
  DRIVER(cuCtxSetCurrent, context);
  std::array<char, 256> name{};
  DRIVER(cuDeviceGetName, name.data(), static_cast<int>(name.size()), 0);
  return {name.data(), 10 * major + minor};
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

Words run_on_engine(const Case& instruction) {
  const Operands operands = operands_of(instruction);
  sim::Context context;
  sim::Module module(context, {ptx_of(instruction)}, {});
  sim::Kernel& kernel = *module.kernel("run");
  sim::Region* region = nullptr;
  for (std::size_t i = 0; i <= operands.size(); ++i) {
    region = context.memory.allocate(sim::Space::device, bytes, "");
    i < operands.size() ? std::memcpy(region->bytes, operands[i].data(), bytes)
                        : std::memset(region->bytes, 0, bytes);
    std::memcpy(kernel.arguments->bytes + kernel.parameters[i].offset, &region->start,
                sizeof region->start);
  }
  const sim::Operation operation{.block = threads};
  sim::run_grid(context, {&kernel, &operation});
  Words results(operands[0].size());
  std::memcpy(results.data(), region->bytes, bytes);
  return results;
}

const Card& card() {
  static const Card found = open_card();
  return found;
}

Words run_on_card(const Case& instruction) {
  const Operands operands = operands_of(instruction);
  Words results(operands[0].size());
  std::array<CUdeviceptr, 4> buffers{};
  std::array<void*, 4> arguments{};
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    DRIVER(cuMemAlloc, &buffers[i], bytes);
    DRIVER(cuMemcpyHtoD, buffers[i], i < operands.size() ? operands[i].data() : results.data(),
           bytes);
    arguments[i] = &buffers[i];
  }
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  DRIVER(cuModuleLoadData, &module, ptx_of(instruction).c_str());
  DRIVER(cuModuleGetFunction, &kernel, module, "run");
  DRIVER(cuLaunchKernel, kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments.data(), nullptr);
  DRIVER(cuMemcpyDtoH, results.data(), buffers.back(), bytes);
  DRIVER(cuModuleUnload, module);
  for (const CUdeviceptr buffer : buffers) DRIVER(cuMemFree, buffer);
  return results;
}

}  // namespace instructions
