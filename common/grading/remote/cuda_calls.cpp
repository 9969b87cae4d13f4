#include "common/grading/remote/cuda_calls.hpp"

#include <atomic>
#include <unordered_map>

#include "common/grading/remote/special_calls.hpp"

namespace grading::remote {
namespace {

using runner::Message;
using Maker = void (*)(Message& request, Message& reply);
using Clock = std::chrono::steady_clock;

std::atomic first_launch = Clock::time_point::max();

template <typename Result>
Result launched(Result result) {
  note_launch();
  return result;
}

// `call` takes the arguments of `function` as the runner has sent them.
template <typename Result, typename... Parameters>
void make(Result (* /*function*/)(Parameters...), auto call, Message& request, Message& reply) {
  try {
    runner::call_with<Parameters...>(
        call, request, reply,
        []<typename T>(Message& from, std::type_identity<T>) { return from.get<T>(); });
  } catch (const Refusal&) {
    if constexpr (std::is_same_v<Result, curandStatus_t>) {
      reply.put(CURAND_STATUS_NOT_INITIALIZED);
    } else if constexpr (std::is_same_v<Result, cudaError_t>) {
      reply.put(cudaErrorInvalidValue);
    } else if constexpr (std::is_same_v<Result, CUresult>) {
      reply.put(CUDA_ERROR_INVALID_VALUE);
    } else {
      throw runner::BadMessage();
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROW(function, call)                                                                   \
  {#function, [](Message& request, Message& reply) {                                          \
     make(                                                                                    \
         static_cast<decltype(&::function)>(nullptr), [](auto... arguments) { return call; }, \
         request, reply);                                                                     \
   }},
#define PLAIN(function) ROW(function, ::function(adapt(arguments)...))
#define SPECIAL(function) ROW(function, special::function(arguments...))
#define DESTROYS(function) ROW(function, special::destroy<::function>(arguments...))
#define ADDS_NODE(function) ROW(function, special::add_node<::function>(arguments...))
#define LAUNCHES(function) ROW(function, launched(special::function(arguments...)))
#define GENERATES(function) ROW(function, launched(special::generate<::function>(arguments...)))
#define HINT(function)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace

void make_cuda_call(Message& call, Message& result) {
  static const std::unordered_map<std::string, Maker> makers{
#include "common/course/runner/cuda_calls.hpp"
  };
  const auto maker = makers.find(call.get<std::string>());
  if (maker == makers.end()) throw runner::BadMessage();
  maker->second(call, result);
}

void note_launch() {
  auto never = Clock::time_point::max();
  first_launch.compare_exchange_strong(never, Clock::now());
}

Clock::time_point take_first_launch() { return first_launch.exchange(Clock::time_point::max()); }

}  // namespace grading::remote
