// The functions that nvcc's own code calls, to register an object and to launch its kernels. Their
// names and parameters are those of the toolkit's crt/host_runtime.h.
#include "common/simulator/api/api.hpp"
#include "common/simulator/driver/launches.hpp"

using namespace sim;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  Trace origin;  // taken at the <<<>>>, since the launch itself comes from inside the kernel's stub
};

// An argument of one launch may make another.
thread_local auto& configurations = *new std::vector<Configuration>;
thread_local auto& origin_of_launch = *new Trace;

Registry::Object& object_of(void** handle) { return *reinterpret_cast<Registry::Object*>(handle); }

cudaError_t launch(LaunchRequest request, cudaStream_t stream) {
  return api("a kernel launch", [&] { device().enqueue(stream, kernel_work(device(), request)); });
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  Trace origin = origin_of_launch.empty() ? host_trace() : std::exchange(origin_of_launch, {});
  return launch({function, grid, block, arguments, shared_bytes, false, std::move(origin)}, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch({function, grid, block, arguments, shared_bytes, true}, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  LaunchRequest request{function, config->gridDim, config->blockDim, arguments,
                        config->dynamicSmemBytes};
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      request.is_cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension) {
      return api(__func__,
                 [] { throw Unsupported{"clusters, which need a newer card than sm_80"}; });
    }
  }
  return launch(request, config->stream);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void** __cudaRegisterFatBinary(void* fat_binary) {
  trace_library_at(fat_binary);
  return reinterpret_cast<void**>(&device().registry.add_object(fat_binary));
}
void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}
char __cudaInitModule(void** /*handle*/) { return 1; }

void __cudaRegisterFunction(void** handle, const char* on_host, char* /*on_device*/,
                            const char* symbol, int /*threads*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_shape*/, dim3* /*grid_shape*/,
                            int* /*warp*/) {
  device().registry.add_function(object_of(handle), on_host, symbol);
}

void __cudaRegisterVar(void** handle, char* on_host, char* /*on_device*/, const char* symbol,
                       int /*is_extern*/, std::size_t bytes, int /*is_constant*/,
                       int /*is_global*/) {
  device().registry.add_variable(object_of(handle), on_host, bytes, symbol);
}

// Host code reaches a managed variable through a pointer, which must be set before it is used.
void __cudaRegisterManagedVar(void** handle, void** pointer, char* /*on_device*/,
                              const char* symbol, int /*is_extern*/, std::size_t bytes,
                              int /*is_constant*/, int /*is_global*/) {
  api("a managed variable", [&] {
    Registry& registry = device().registry;
    registry.add_variable(object_of(handle), static_cast<void*>(pointer), 0, symbol);
    *pointer = registry.variable(static_cast<void*>(pointer)).bytes;
    registry.add_variable(object_of(handle), *pointer, bytes, symbol);
  });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream, host_trace()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       void* stream) {
  if (configurations.empty()) return last_error = cudaErrorMissingConfiguration;
  Configuration& top = configurations.back();
  std::tie(*grid, *block, *shared_bytes, *static_cast<cudaStream_t*>(stream)) =
      std::tie(top.grid, top.block, top.shared_bytes, top.stream);
  origin_of_launch = std::move(top.origin);
  configurations.pop_back();
  return cudaSuccess;
}

// CUDA 13 launches in these two steps.
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
