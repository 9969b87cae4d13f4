// A question makes a few calls of CUDA and returns what happened. Each one starts in a new process
// that has not used CUDA, so it frees nothing, and it may leave the device in any state.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <curand.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace questions {

// The text of a status, a number or a list. C++ evaluates a list in braces from left to right, so
// `{cudaGetDevice(&device), device}` shows `device` as the call has left it.
struct Answer {
  Answer(cudaError_t error);
  Answer(cublasStatus_t status);
  Answer(curandStatus_t status);
  Answer(bool is_true) : text(is_true ? "yes" : "no") {}
  Answer(double number);
  Answer(const char* words) : text(words != nullptr ? words : "null") {}
  Answer(std::initializer_list<Answer> parts);

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  Answer(T number) : text(std::to_string(+number)) {}

  template <typename T>
  Answer(const std::vector<T>& values) {
    for (const T& value : values) text += (text.empty() ? "" : " ") + Answer(value).text;
    text = "[" + text + "]";
  }

  std::string text;
};

bool add_question(const char* file, const char* name, Answer (*ask)());

const std::string& present_question();

// Prints a line of its own for a part of the present question. A card takes a while to start each
// process, so many small cases share one.
void answer_part(const std::string& name, const Answer& answer);

}  // namespace questions

// In memory.cpp, QUESTION(free_twice) { ... } defines the question "memory.free_twice".
#define QUESTION(name)                                           \
  Answer name();                                                 \
  const bool name##_added = add_question(__FILE__, #name, name); \
  Answer name()
