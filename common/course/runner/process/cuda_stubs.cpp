// The CUDA runtime, as the answer sees it. Each function sends its arguments to the judge.
#include <optional>
#include <set>
#include <utility>

#include "common/course/runner/cuda_api.hpp"
#include "common/course/runner/process/process.hpp"

// Every function of the runtime that is not defined below comes here.
namespace sim {
[[noreturn]] void exit_unsupported(const char* function) {
  runner::ask_judge(runner::Message(runner::Kind::unsupported, std::string_view(function)));
  std::abort();
}
}  // namespace sim

namespace runner {
namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  Calls origin;  // taken at the <<<>>>, since the launch itself comes from inside the kernel's stub
};

// An argument of one launch may make another.
thread_local std::vector<Configuration> configurations;
constinit thread_local std::optional<Calls> origin_of_launch;

template <const char* name, typename Result, typename... Parameters>
Result forward(Parameters... arguments) {
  if constexpr (std::string_view(name) == "cudaHostRegister")
    [](void* start, std::size_t bytes, unsigned) {
      watch_registered({start, bytes});
    }(arguments...);
  const std::optional<Calls> origin = std::exchange(origin_of_launch, {});
  Message reply = ask_judge_from(origin ? *origin : calls_here(),
                                 Message(Kind::cuda_call, std::string_view(name), arguments...));
  if constexpr (std::is_same_v<Result, const char*>) {
    thread_local auto& texts = *new std::set<std::string>;
    return texts.insert(reply.get<std::string>()).first->c_str();
  } else {
    return result_in<Result>(std::move(reply));
  }
}

template <const char* name, typename Result, typename... Parameters>
auto forwarder(Result (*)(Parameters...)) {
  return forward<name, Result, Parameters...>;
}

template <const char* name, typename... Parameters>
auto ignorer(cudaError_t (*)(Parameters...)) {
  return +[](Parameters...) { return cudaSuccess; };
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
extern "C" {

// An indirect function is the one way to give a template's instance a symbol of our choosing.
#define DEFINE(function, maker)                                                    \
  static constexpr char name_of_##function[] = #function;                          \
  decltype(&::function) find_##function() {                                        \
    return maker<name_of_##function>(static_cast<decltype(&::function)>(nullptr)); \
  }                                                                                \
  [[gnu::ifunc("find_" #function)]] decltype(::function) function;
// The second step expands a name that the toolkit defines as a macro.
#define PLAIN(function) DEFINE(function, forwarder)
#define HINT(function) DEFINE(function, ignorer)
#define SPECIAL PLAIN
#define DESTROYS PLAIN
#define ADDS_NODE PLAIN
#define LAUNCHES PLAIN
#define GENERATES PLAIN
#include "common/course/runner/cuda_calls.hpp"

void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream, calls_here()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (configurations.empty()) return cudaErrorMissingConfiguration;
  const Configuration& top = configurations.back();
  std::tie(*grid, *block, *shared_bytes, *stream, origin_of_launch) =
      std::tie(top.grid, top.block, top.shared_bytes, top.stream, top.origin);
  configurations.pop_back();
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                    unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  if (std::string_view(symbol) != name_of_cuTensorMapEncodeTiled) sim::exit_unsupported(symbol);
  *function = reinterpret_cast<void*>(find_cuTensorMapEncodeTiled());
  if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                             unsigned /*version*/, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPoint(symbol, function, flags, status);
}

// The judge has started the driver.
CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

// CUDA 13 launches in these two steps.
cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return forward<name_of_cudaLaunchKernel, cudaError_t>(kernel, grid, block, arguments,
                                                        shared_bytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

}  // namespace runner
