// The functions that nvcc's own code calls, to register an object and to launch its kernels. Their
// names and parameters are those of the toolkit's crt/host_runtime.h.
#include "common/simulator/api/api.hpp"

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

cudaError_t launch(KernelLaunch request, void** arguments, cudaStream_t stream) {
  return api("a kernel launch",
             [&] { driver().submit(stream, with_arguments(std::move(request), arguments)); });
}

}  // namespace

KernelLaunch sim::with_arguments(KernelLaunch request, void** arguments) {
  if (arguments == nullptr) return request;
  for (const std::size_t bytes : driver().kernel(request.function).parameter_sizes) {
    const auto* first = static_cast<const std::byte*>(*arguments++);
    request.arguments.insert(request.arguments.end(), first, first + bytes);
  }
  return request;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  Trace origin = origin_of_launch.empty() ? host_trace() : std::exchange(origin_of_launch, {});
  return launch({function, grid, block, shared_bytes, false, std::move(origin)}, arguments, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch({function, grid, block, shared_bytes, true}, arguments, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  return api("a kernel launch", [&] {
    const cudaLaunchConfig_t& own = given(config);
    KernelLaunch request{function, own.gridDim, own.blockDim, own.dynamicSmemBytes};
    for (const cudaLaunchAttribute& attribute : given(own.attrs, own.numAttrs)) {
      check_attribute(attribute.id, attribute.val);
      apply_attribute(request, attribute.id, attribute.val);
    }
    driver().submit(own.stream, with_arguments(std::move(request), arguments));
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void* __cudaRegisterFatBinary(void* fat_binary) { return driver().create(NewModule{fat_binary}); }
void __cudaRegisterFatBinaryEnd(void* /*module*/) {}
void __cudaUnregisterFatBinary(void* /*module*/) {}
char __cudaInitModule(void* /*module*/) { return 1; }

void __cudaRegisterFunction(void* module, const char* on_host, char* /*on_device*/,
                            const char* symbol, int /*threads*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_shape*/, dim3* /*grid_shape*/,
                            int* /*warp*/) {
  driver().create(NewSymbol{module, on_host, symbol});
}

void __cudaRegisterVar(void* module, char* on_host, char* /*on_device*/, const char* symbol,
                       int /*is_extern*/, std::size_t bytes, int /*is_constant*/,
                       int /*is_global*/) {
  driver().create(NewSymbol{module, on_host, symbol, bytes});
}

// Host code reaches a managed variable through a pointer, which must be set before it is used.
void __cudaRegisterManagedVar(void* module, void** pointer, char* /*on_device*/, const char* symbol,
                              int /*is_extern*/, std::size_t bytes, int /*is_constant*/,
                              int /*is_global*/) {
  api("a managed variable", [&] {
    const auto* on_host = static_cast<const void*>(pointer);
    driver().create(NewSymbol{module, on_host, symbol, 0});
    *pointer = as_pointer(driver().variable(on_host).start);
    driver().create(NewSymbol{module, *pointer, symbol, bytes});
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
