// The calls whose arguments say more than their types do. Each takes the runner's arguments.
#pragma once

#include "common/grading/remote/arguments.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
namespace grading::remote::special {

using std::size_t;
using Node = cudaGraphNode_t;
using Time = CopySide::Time;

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

inline auto cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* kernel,
                                void** arguments) {
  cudaLaunchConfig_t config = read_array(given, 1)[0];
  std::vector attributes = read_array(config.attrs, config.numAttrs);
  for (const cudaLaunchAttribute& attribute : attributes) {
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent ||
        attribute.id == cudaLaunchAttributeLaunchCompletionEvent ||
        attribute.id == cudaLaunchAttributeDeviceUpdatableKernelNode)
      backend::exit_unsupported("a launch attribute that holds a handle");
  }
  config.attrs = attributes.data();
  config.stream = known(config.stream);
  return ::cudaLaunchKernelExC(&config, as_foreign(kernel), KernelArguments(kernel, arguments));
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

// Copies.

inline CopySide from(const void* source, size_t bytes, Time time = {}) {
  return {source, bytes, CopySide::Use::read, time};
}

inline CopySide to(void* target, size_t bytes, Time time = {}) {
  return {target, bytes, CopySide::Use::written, time};
}

inline size_t reach(size_t pitch, size_t width, size_t height) {
  return height == 0 ? 0 : (height - 1) * pitch + width;
}

inline auto cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpy(to(target, bytes), from(source, bytes), bytes, kind);
}

inline auto cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t given) {
  cudaStream_t stream = known(given);
  return ::cudaMemcpyAsync(to(target, bytes, {stream}), from(source, bytes, {stream}), bytes, kind,
                           stream);
}

inline auto cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2D(to(target, reach(target_pitch, width, height)), target_pitch,
                        from(source, reach(source_pitch, width, height)), source_pitch, width,
                        height, kind);
}

inline auto cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t given) {
  cudaStream_t stream = known(given);
  return ::cudaMemcpy2DAsync(to(target, reach(target_pitch, width, height), {stream}), target_pitch,
                             from(source, reach(source_pitch, width, height), {stream}),
                             source_pitch, width, height, kind, stream);
}

inline auto cudaMemcpy3D(const cudaMemcpy3DParms* given) {
  const Received<cudaMemcpy3DParms> copy(read_array(given, 1)[0], {});
  return ::cudaMemcpy3D(&copy.value);
}

inline auto cudaMemcpy3DAsync(const cudaMemcpy3DParms* given, cudaStream_t stream) {
  const Received<cudaMemcpy3DParms> copy(read_array(given, 1)[0], {known(stream)});
  return ::cudaMemcpy3DAsync(&copy.value, known(stream));
}

inline auto cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, auto... rest) {
  return ::cudaMemcpyToSymbol(key(symbol), from(source, bytes), bytes, rest...);
}

inline auto cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyToSymbolAsync(key(symbol), from(source, bytes, {known(stream)}), bytes, offset,
                                   kind, known(stream));
}

inline auto cudaMemcpyFromSymbol(void* target, const void* symbol, size_t bytes, auto... rest) {
  return ::cudaMemcpyFromSymbol(to(target, bytes), key(symbol), bytes, rest...);
}

inline auto cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyFromSymbolAsync(to(target, bytes, {known(stream)}), key(symbol), bytes, offset,
                                     kind, known(stream));
}

inline auto cudaMemcpyToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                              size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpyToArray(known(array), byte, row, from(source, bytes), bytes, kind);
}

inline auto cudaMemcpyFromArray(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpyFromArray(to(target, bytes), known(array), byte, row, bytes, kind);
}

inline auto cudaMemcpy2DToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2DToArray(known(array), byte, row, from(source, reach(pitch, width, height)),
                               pitch, width, height, kind);
}

inline auto cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return ::cudaMemcpy2DToArrayAsync(known(array), byte, row,
                                    from(source, reach(pitch, width, height), {known(stream)}),
                                    pitch, width, height, kind, known(stream));
}

inline auto cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t array, size_t byte,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2DFromArray(to(target, reach(pitch, width, height)), pitch, known(array), byte,
                                 row, width, height, kind);
}

// Graphs.

inline std::vector<Node> known_nodes(const Node* nodes, size_t count) {
  std::vector<Node> all = read_array(nodes, count);
  for (Node& node : all) node = known(node);
  return all;
}

template <auto function>
auto add_node(Node* node, cudaGraph_t graph, const Node* after, size_t count, auto... rest) {
  return function(Out(node), known(graph), known_nodes(after, count).data(), count, adapt(rest)...);
}

inline auto cudaGraphAddMemcpyNode1D(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     void* target, const void* source, size_t bytes,
                                     cudaMemcpyKind kind) {
  const Time time{.is_in_graph = true};
  return ::cudaGraphAddMemcpyNode1D(Out(node), known(graph), known_nodes(after, count).data(),
                                    count, to(target, bytes, time), from(source, bytes, time),
                                    bytes, kind);
}

inline const cudaGraphEdgeData* no_edges(const cudaGraphEdgeData* edges) {
  if (edges != nullptr) backend::exit_unsupported("data on a graph's edges");
  return nullptr;
}

inline auto cudaGraphAddDependencies(cudaGraph_t graph, const Node* earlier, const Node* later,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData* edges,
#endif
                                     size_t count) {
  return ::cudaGraphAddDependencies(known(graph), known_nodes(earlier, count).data(),
                                    known_nodes(later, count).data(),
#if CUDART_VERSION >= 13000
                                    no_edges(edges),
#endif
                                    count);
}

inline auto cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const Node* after,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return ::cudaStreamBeginCaptureToGraph(
      known(stream), known(graph), known_nodes(after, count).data(), no_edges(edges), count, mode);
}

template <auto function>
auto list_nodes(cudaGraph_t graph, Node* result, size_t* result_count) {
  size_t count = result == nullptr ? 0 : read_array(result_count, 1)[0];
  std::vector<Node> nodes = read_array(result, count);
  const cudaError_t error = function(known(graph), nodes.data(), &count);
  for (size_t i = 0; i < nodes.size(); ++i) {
    runner::issue_handle(typeid(Node),
                         nodes[i] = error == cudaSuccess && i < count ? nodes[i] : nullptr);
  }
  write_runner(static_cast<void*>(result), static_cast<void*>(nodes.data()),
               nodes.size() * sizeof(void*));
  write_runner(result_count, &count, sizeof count);
  return error;
}

inline auto cudaGraphGetNodes(auto... arguments) {
  return list_nodes<::cudaGraphGetNodes>(arguments...);
}

inline auto cudaGraphGetRootNodes(auto... arguments) {
  return list_nodes<::cudaGraphGetRootNodes>(arguments...);
}

inline auto cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* given) {
  cudaGraphInstantiateParams own = read_array(given, 1)[0];
  own.uploadStream = known(own.uploadStream);
  const cudaError_t error = ::cudaGraphInstantiateWithParams(Out(executable), known(graph), &own);
  write_runner(given, &own, sizeof own);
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
