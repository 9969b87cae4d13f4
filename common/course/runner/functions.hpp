// Makes a call of an exercise's function cross from the judge to the runner.
//
// The build lists the functions of namespace workbook that a chapter's tests call, each as
// WORKBOOK_FUNCTION(symbol, name, parameter types), and compiles the list twice. In the judge that
// defines the function, so that it sends its arguments. In the runner, where WORKBOOK_RUNNER is
// defined, it makes the code that receives them and calls the student's definition.
//
// A parameter is plain data, a pointer that both processes can use, or a std::function.
#pragma once

#include <functional>
#include <map>
#include <typeinfo>

#include "common/course/runner/message.hpp"

namespace runner {

// CUDA's streams, events and the like are pointers to types that no header defines.
template <typename T>
concept Handle = std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>> &&
                 !requires { sizeof(std::remove_pointer_t<T>); };

template <typename... Parameters>
struct Taking {
  template <typename Result>
  static auto choose(Result (*)(Parameters...)) -> Result (*)(Parameters...);
};

// A call as a constructor, because only arguments in braces are evaluated from left to right.
struct CallInOrder {
  CallInOrder(const auto& function, Message& reply, auto... values) {
    if constexpr (std::is_void_v<decltype(function(values...))>) {
      function(values...);
    } else {
      reply.put(function(values...));
    }
  }
};

// Calls `function` with the values in `arguments`, and adds its result to `reply`.
template <typename... Parameters>
void call_with(const auto& function, Message& arguments, Message& reply, const auto& read) {
  CallInOrder{function, reply, read(arguments, std::type_identity<std::decay_t<Parameters>>())...};
}

template <typename Result>
Result result_in(Message&& reply) {
  if constexpr (!std::is_void_v<Result>) return reply.get<Result>();
}

// The judge's side.

using Receiver = std::function<void(Message& arguments, Message& reply)>;

struct OutgoingCall {
  Message message;
  std::vector<Receiver> callbacks = {};
};

// Throws what the student's code throws.
Message call_in_runner(const OutgoingCall& call);
// The runner may use only the handles that it has been given, each as its own type.
void issue_handle(const std::type_info& type, const void* handle);
void* issued_handle(const std::type_info& type, const void* handle);
void require_shared(const void* pointer);

template <typename T>
void add_argument(OutgoingCall& call, const T& value) {
  if constexpr (Handle<T>) {
    issue_handle(typeid(T), value);
  } else if constexpr (std::is_pointer_v<T>) {
    require_shared(value);
  }
  call.message.put(value);
}

template <typename Result, typename... Parameters>
void add_argument(OutgoingCall& call, const std::function<Result(Parameters...)>& function) {
  call.message.put(call.callbacks.size());
  call.callbacks.emplace_back([&function](Message& arguments, Message& reply) {
    call_with<Parameters...>(
        function, arguments, reply, []<typename T>(Message& from, std::type_identity<T>) {
          static_assert(Handle<T> || !std::is_pointer_v<T>, "a callback cannot take a pointer");
          if constexpr (Handle<T>) return static_cast<T>(issued_handle(typeid(T), from.get<T>()));
          return from.get<T>();
        });
  });
}

template <const char* symbol, typename Result, typename... Parameters>
Result send_call(Parameters... arguments) {
  static_assert(
      ((std::is_const_v<std::remove_reference_t<Parameters>> || !std::is_reference_v<Parameters>) &&
       ...),
      "an exercise's function cannot take a reference that is not const");
  OutgoingCall call{Message(Kind::call_function, std::string_view(symbol))};
  (add_argument(call, arguments), ...);
  return result_in<Result>(call_in_runner(call));
}

template <const char* symbol, typename Result, typename... Parameters>
auto sender(Result (*)(Parameters...)) {
  return send_call<symbol, Result, Parameters...>;
}

// The runner's side.

std::map<std::string, Receiver>& functions_of_answer();
Message ask_judge(const Message& request);

template <typename T>
T read_argument(Message& from, std::type_identity<T>) {
  return from.get<T>();
}

template <typename Result, typename... Parameters>
std::function<Result(Parameters...)> read_argument(
    Message& from, std::type_identity<std::function<Result(Parameters...)>>) {
  return [number = from.get<std::size_t>()](Parameters... arguments) {
    return result_in<Result>(ask_judge(Message(Kind::callback, number, arguments...)));
  };
}

// `function` is null if it belongs to another exercise.
template <typename Result, typename... Parameters>
bool add_receiver(const char* symbol, Result (*function)(Parameters...)) {
  if (function == nullptr) return false;
  functions_of_answer()[symbol] = [function](Message& arguments, Message& reply) {
    call_with<Parameters...>(function, arguments, reply,
                             [](Message& from, auto type) { return read_argument(from, type); });
  };
  return true;
}

}  // namespace runner

#define WORKBOOK_POINTER_TO(name, ...) decltype(runner::Taking<__VA_ARGS__>::choose(&name))

#ifdef WORKBOOK_RUNNER
#define WORKBOOK_FUNCTION(symbol, ...)                                                     \
  extern "C" [[gnu::weak]] std::remove_pointer_t<WORKBOOK_POINTER_TO(__VA_ARGS__)> symbol; \
  static const bool has##symbol = runner::add_receiver(#symbol, &symbol);
#else
// An indirect function is the one way to give a template's instance a symbol of our choosing.
#define WORKBOOK_FUNCTION(symbol, ...)                                                           \
  static constexpr char name##symbol[] = #symbol;                                                \
  extern "C" auto find##symbol() -> WORKBOOK_POINTER_TO(__VA_ARGS__) {                           \
    return runner::sender<name##symbol>(static_cast<WORKBOOK_POINTER_TO(__VA_ARGS__)>(nullptr)); \
  }                                                                                              \
  extern "C"                                                                                     \
      [[gnu::ifunc("find" #symbol)]] std::remove_pointer_t<WORKBOOK_POINTER_TO(__VA_ARGS__)>     \
          symbol;
#endif
