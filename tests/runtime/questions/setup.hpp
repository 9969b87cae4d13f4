// What the questions start from. A call that fails here ends the question, with that as its answer.
#pragma once

#include <cstring>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "tests/runtime/questions/kernels.hpp"
#include "tests/runtime/questions/question.hpp"

namespace questions {

using std::size_t;
using Call = std::function<Answer()>;
using StreamCall = std::function<Answer(cudaStream_t)>;

constexpr int no_device = 99;
constexpr unsigned bad_flags = 0x4000;
constexpr size_t too_much = size_t{1} << 50;
constexpr int ints = 64;  // in each buffer
constexpr size_t bytes = ints * sizeof(int);
constexpr cudaMemcpyKind to_device = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind to_host = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind within_device = cudaMemcpyDeviceToDevice;
constexpr cudaMemcpyKind inferred = cudaMemcpyDefault;
constexpr cudaMemLocation the_card{cudaMemLocationTypeDevice, 0};
constexpr cudaMemLocation the_host{cudaMemLocationTypeHost, 0};

// A value that the enumeration does not name.
template <typename Enum>
Enum unnamed(int value) {
  return static_cast<Enum>(value);
}

// Somewhere for a call to put a result that the question does not need.
template <typename T>
T* unused() {
  static T value{};
  return &value;
}

template <typename Status>
void require(Status status) {
  if (status != Status{}) throw std::runtime_error(Answer(status).text);
}

// For a function whose first parameter is its result: result_of(cudaGraphCreate, 0).
template <typename Status, typename T, typename... Parameters>
T result_of(Status (*function)(T*, Parameters...), std::type_identity_t<Parameters>... arguments) {
  T result{};
  require(function(&result, arguments...));
  return result;
}

// Memory. Each buffer holds `first`, `first` + 1 and so on.

inline int* counting(void* buffer, int first) {
  std::iota(static_cast<int*>(buffer), static_cast<int*>(buffer) + ints, first);
  return static_cast<int*>(buffer);
}

inline int* pageable(int first = 0) { return counting(std::aligned_alloc(4096, 4096), first); }

inline int* pinned(int first = 0, unsigned flags = cudaHostAllocDefault) {
  void* buffer = nullptr;
  require(cudaHostAlloc(&buffer, bytes, flags));
  return counting(buffer, first);
}

inline int* registered() {
  int* buffer = pageable();
  require(cudaHostRegister(buffer, bytes, cudaHostRegisterDefault));
  return buffer;
}

inline int* managed(int first = 0) {
  void* buffer = nullptr;
  require(cudaMallocManaged(&buffer, bytes));
  return counting(buffer, first);
}

template <typename T>
T* upload(const std::vector<T>& values) {
  T* buffer = nullptr;
  require(cudaMalloc(&buffer, values.size() * sizeof(T)));
  require(cudaMemcpy(buffer, values.data(), values.size() * sizeof(T), to_device));
  require(cudaStreamSynchronize(nullptr));  // a copy from pageable memory may return early
  return buffer;
}

inline int* on_device(int first = 0) {
  std::vector<int> values(ints);
  counting(values.data(), first);
  return upload(values);
}

inline int* stream_ordered(cudaStream_t stream = nullptr) {
  int* buffer = nullptr;
  require(cudaMallocAsync(&buffer, bytes, stream));
  return buffer;
}

// Waits for the device, and reads any kind of memory.
template <typename T>
Answer contents(const T* buffer, int count = 1) {
  std::vector<T> values(count);
  cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaSuccess) error = cudaMemcpy(values.data(), buffer, count * sizeof(T), inferred);
  return error == cudaSuccess ? Answer(values) : Answer(error);
}

// Streams and kernels.

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  return result_of(cudaStreamCreateWithFlags, flags);
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  return result_of(cudaEventCreateWithFlags, flags);
}

inline cudaEvent_t recorded(cudaStream_t stream = nullptr, unsigned flags = cudaEventDefault) {
  cudaEvent_t event = new_event(flags);
  require(cudaEventRecord(event, stream));
  return event;
}

template <typename... Arguments>
cudaError_t launch(const void* kernel, cudaStream_t stream, Arguments... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
  return cudaLaunchKernel(kernel, 1, 1, addresses, 0, stream);
}

inline cudaError_t add(int* counter, int amount, cudaStream_t stream = nullptr) {
  return launch(add_kernel, stream, counter, amount);
}

// Keeps the stream busy for the rest of the question, unless something waits for it.
inline cudaStream_t busy(cudaStream_t stream = nullptr) {
  // Loading a kernel may wait for the device, so the one that may come next is loaded first.
  require(cudaFuncGetAttributes(unused<cudaFuncAttributes>(), add_kernel));
  require(launch(sleep_kernel, stream));
  return stream;
}

// Whether `call` returns only when the stream's earlier work has ended.
inline Answer waits_for(cudaStream_t stream, const Call& call) {
  cudaEvent_t end = new_event();
  require(cudaEventRecord(end, busy(stream)));
  return {call(), cudaEventQuery(end) == cudaSuccess ? "waits" : "does not wait"};
}

// The same for the second time that it is made, since a first call may wait to load something.
inline Answer waits(const Call& call, cudaStream_t stream = nullptr) {
  call();
  require(cudaDeviceSynchronize());
  return waits_for(stream, call);
}

inline Answer in_other_thread(const Call& call) {
  Answer answer = "";
  std::thread([&] { answer = call(); }).join();
  return answer;
}

inline void do_nothing(void* /*data*/) {}
inline void increment(void* counter) { ++*static_cast<int*>(counter); }

// Captures and graphs.

inline cudaStream_t capturing(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                              unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = new_stream(flags);
  require(cudaStreamBeginCapture(stream, mode));
  return stream;
}

inline cudaGraph_t captured(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  require(cudaStreamEndCapture(stream, &graph));
  return graph;
}

inline std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  size_t count = 0;
  require(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) require(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

inline Answer type_of(cudaGraphNode_t node) {
  const std::vector<const char*> names{
      "kernel", "memcpy", "memset",           "host",           "graph", "empty",
      "wait",   "record", "signal semaphore", "wait semaphore", "alloc", "free"};
  cudaGraphNodeType type{};
  require(cudaGraphNodeGetType(node, &type));
  return type < names.size() ? Answer(names[type]) : Answer(type);
}

// Ends the capture, and gives the kinds of node in the graph, or the error.
inline Answer end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  const cudaError_t error = cudaStreamEndCapture(stream, &graph);
  if (error != cudaSuccess) return error;
  std::vector<Answer> types;
  for (cudaGraphNode_t node : nodes_of(graph)) types.push_back(type_of(node));
  return types;
}

inline Answer in_capture(const StreamCall& call,
                         cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                         unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = capturing(mode, flags);
  return {call(stream), end_capture(stream)};
}

inline cudaGraph_t new_graph() { return result_of(cudaGraphCreate, 0); }

inline cudaGraphExec_t instance_of(cudaGraph_t graph, unsigned long long flags = 0) {
  return result_of(cudaGraphInstantiateWithFlags, graph, flags);
}

inline cudaError_t run(cudaGraphExec_t instance) {
  const cudaError_t error = cudaGraphLaunch(instance, nullptr);
  return error != cudaSuccess ? error : cudaDeviceSynchronize();
}

inline cudaError_t run(cudaGraph_t graph) { return run(instance_of(graph)); }

inline cudaGraphNode_t empty_node(cudaGraph_t graph, cudaGraphNode_t after = nullptr) {
  return result_of(cudaGraphAddEmptyNode, graph, &after, after != nullptr ? 1 : 0);
}

// The parameters of a node that runs add_kernel.
struct Addition : cudaKernelNodeParams {
  Addition(int* target, int number)
      : cudaKernelNodeParams{const_cast<void*>(add_kernel), 1, 1, 0, arguments, nullptr},
        counter(target),
        amount(number) {}
  Addition(const Addition&) = delete;

  int* counter;
  int amount;
  void* arguments[2]{static_cast<void*>(&counter), &amount};
};

inline cudaGraphNode_t add_node(cudaGraph_t graph, int* counter, int amount,
                                cudaGraphNode_t after = nullptr) {
  const Addition addition(counter, amount);
  return result_of(cudaGraphAddKernelNode, graph, &after, after != nullptr ? 1 : 0, &addition);
}

// A graph of one node, which adds to a counter.
struct Adder {
  int amount = 1;
  int* counter = on_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_node(graph, counter, amount);
};

}  // namespace questions
