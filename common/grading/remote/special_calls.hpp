// The calls whose arguments say more than their types do. Each takes the runner's arguments.
#pragma once

#include "common/grading/remote/graph_calls.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
namespace grading::remote::special {

inline std::string cudaGetErrorName(cudaError_t error) { return ::cudaGetErrorName(error); }
inline std::string cudaGetErrorString(cudaError_t error) { return ::cudaGetErrorString(error); }

// Modules. CUDA keeps the pointers that it is given, so nothing here is freed.

inline void** __cudaRegisterFatBinary(void* wrapper) {
  struct Wrapper {
    std::uint64_t magic_and_version;
    const std::uint64_t* container;  // a header of two words, whose second is the size of the rest
    void* unused;
  };
  auto* own = new Wrapper(read_array(static_cast<Wrapper*>(wrapper), 1)[0]);
  const std::vector header = read_array(own->container, 2);
  if (header[0] >> 48 != 2 * sizeof header[0]) throw runner::BadMessage();
  auto& words = *new std::vector(read_array(own->container, 2 + header[1] / sizeof header[0]));
  words[0] = header[0];
  words[1] = (words.size() - 2) * sizeof header[0];
  words.resize(words.size() + 16);  // so that a last entry's header cannot lie outside
  *own = {own->magic_and_version, words.data(), nullptr};
  void** module = ::__cudaRegisterFatBinary(own);
  runner::issue_handle(typeid(module), static_cast<void*>(module));
  return module;
}

inline void** known_module(void** module) {
  auto* own =
      static_cast<void**>(runner::issued_handle(typeid(module), static_cast<void*>(module)));
  if (own == nullptr || own != module) throw runner::BadMessage();
  return own;
}

inline char* kept_text(const char* text) { return (new std::string(read_text(text)))->data(); }

inline void __cudaRegisterFatBinaryEnd(void** module) {
  ::__cudaRegisterFatBinaryEnd(known_module(module));
}

inline void __cudaRegisterFunction(void** module, const char* on_host, char*, const char* symbol,
                                   auto...) {
  char* name = kept_text(symbol);
  ::__cudaRegisterFunction(known_module(module), static_cast<char*>(as_foreign(on_host)), name,
                           name, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
}

inline void __cudaRegisterVar(void** module, char* on_host, char*, const char* symbol,
                              auto... rest) {
  char* name = kept_text(symbol);
  ::__cudaRegisterVar(known_module(module), static_cast<char*>(as_foreign(on_host)), name, name,
                      rest...);
}

inline void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* symbol,
                                     auto... rest) {
  if (!backend::is_simulator) backend::exit_unsupported("a __managed__ variable");
  char* name = kept_text(symbol);
  void** own = new void*;
  ::__cudaRegisterManagedVar(known_module(module), own, name, name, rest...);
  write_runner(static_cast<void*>(pointer), static_cast<void*>(own), sizeof *own);
}

// Launches.

inline auto cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return ::cudaLaunchKernel(as_foreign(kernel), grid, block, KernelArguments(kernel, arguments),
                            shared_bytes, known(stream));
}

inline auto cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return ::cudaLaunchCooperativeKernel(as_foreign(kernel), grid, block,
                                       KernelArguments(kernel, arguments), shared_bytes,
                                       known(stream));
}

inline auto cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return ::cudaGraphLaunch(known(executable), known(stream));
}

// The judge's own copy.
class LaunchConfig {
 public:
  explicit LaunchConfig(const cudaLaunchConfig_t* given)
      : config_(read_array(given, 1)[0]), attributes_(read_array(config_.attrs, config_.numAttrs)) {
    for (const cudaLaunchAttribute& attribute : attributes_) {
      if (attribute.id == cudaLaunchAttributeProgrammaticEvent ||
          attribute.id == cudaLaunchAttributeLaunchCompletionEvent ||
          attribute.id == cudaLaunchAttributeDeviceUpdatableKernelNode)
        backend::exit_unsupported("a launch attribute that holds a handle");
    }
    config_.attrs = attributes_.data();
    config_.stream = known(config_.stream);
  }

  operator const cudaLaunchConfig_t*() const { return &config_; }

 private:
  cudaLaunchConfig_t config_;
  std::vector<cudaLaunchAttribute> attributes_;
};

inline auto cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return ::cudaLaunchKernelExC(LaunchConfig(config), as_foreign(kernel),
                               KernelArguments(kernel, arguments));
}

inline auto cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                           const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxActiveClusters(Out(clusters), as_foreign(kernel), LaunchConfig(config));
}

inline auto cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel,
                                                 const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxPotentialClusterSize(Out(size), as_foreign(kernel),
                                                LaunchConfig(config));
}

// The runtime finds the driver's function, so the judge starts on a machine with no driver too.
inline CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type,
                                       cuuint32_t rank, void* start, const cuuint64_t* sizes,
                                       const cuuint64_t* strides, const cuuint32_t* box,
                                       const cuuint32_t* steps, auto... rest) {
  void* encode = nullptr;
  if (::cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault) !=
          cudaSuccess ||
      encode == nullptr)
    return CUDA_ERROR_NOT_SUPPORTED;
  constexpr std::size_t most_dimensions = 5;
  const auto own = [](const auto* values, std::size_t count) {
    auto copy = read_array(values, count <= most_dimensions ? count : 0);
    copy.resize(most_dimensions);
    return copy;
  };
  CUtensorMap map{};
  const CUresult status = reinterpret_cast<decltype(&::cuTensorMapEncodeTiled)>(encode)(
      &map, type, rank, operand(start), own(sizes, rank).data(), own(strides, rank - 1).data(),
      own(box, rank).data(), own(steps, rank).data(), rest...);
  if (status == CUDA_SUCCESS) write_runner(result, &map, sizeof map);
  return status;
}

inline auto cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const cudaHostNodeParams own = relay(function, data);
  return ::cudaLaunchHostFunc(known(stream), own.fn, own.userData);
}

inline auto cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  using Callback = std::pair<cudaStreamCallback_t, void*>;
  const auto run = [](cudaStream_t its_stream, cudaError_t status, void* own) {
    const std::unique_ptr<Callback> given(static_cast<Callback*>(own));
    run_host_function(runner::Message(runner::Kind::stream_callback, given->first, its_stream,
                                      status, given->second));
  };
  expect_host_functions();
  return ::cudaStreamAddCallback(known(stream), run, new Callback(callback, data), flags);
}

// Memory. A GPU cannot pin the runner's own memory, so there it stays pageable.

inline auto cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* given) {
  std::uint64_t value = 0;
  read_runner(&value, given,
              attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof value);
  return ::cudaMemPoolSetAttribute(known(pool), attribute, &value);
}

inline auto cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  if (!backend::is_simulator && is_foreign(operand(pointer))) return cudaSuccess;
  return ::cudaHostRegister(operand(pointer), bytes, flags);
}

inline auto cudaHostUnregister(void* pointer) {
  if (!backend::is_simulator && is_foreign(operand(pointer))) return cudaSuccess;
  return ::cudaHostUnregister(operand(pointer));
}

inline auto cudaHostGetDevicePointer(void** on_device, void* pointer, unsigned flags) {
  const cudaError_t error = ::cudaHostGetDevicePointer(Out(on_device), operand(pointer), flags);
  if (is_foreign(operand(pointer)) && (error == cudaSuccess || !backend::is_simulator))
    backend::exit_unsupported("a kernel's access to memory that the answer has registered");
  return error;
}

inline auto cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  cudaPointerAttributes attributes{};
  const cudaError_t error = ::cudaPointerGetAttributes(&attributes, operand(pointer));
  for (void** address : {&attributes.hostPointer, &attributes.devicePointer}) {
    if (is_foreign(*address)) *address = const_cast<void*>(pointer);
  }
  write_runner(result, &attributes, sizeof attributes);
  return error;
}

// cuRAND. A generator for the host writes to whatever address it is given.

struct ForHost {};

inline auto curandCreateGeneratorHost(curandGenerator_t* result, curandRngType_t type) {
  Out generator(result);
  const curandStatus_t status = ::curandCreateGeneratorHost(generator, type);
  if (result != nullptr)
    runner::issue_handle(typeid(ForHost), *static_cast<curandGenerator_t*>(generator));
  return status;
}

template <auto function, typename T>
auto generate(curandGenerator_t generator, T* out, size_t n, auto... rest) {
  if (!was_issued(typeid(ForHost), generator))
    return function(known(generator), static_cast<T*>(operand(out)), n, rest...);
  std::vector<T> values = read_array(out, n);
  const curandStatus_t status = function(known(generator), values.data(), n, rest...);
  write_runner(out, values.data(), n * sizeof(T));
  return status;
}

template <auto function, typename T>
auto destroy(T handle) {
  const auto result = function(known(handle));
  for (const std::type_info* type : {&typeid(T), &typeid(ForHost)}) revoke_handle(*type, handle);
  return result;
}

}  // namespace grading::remote::special
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
