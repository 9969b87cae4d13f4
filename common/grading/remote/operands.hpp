// Makes the runner's pointers and handles safe to pass to CUDA.
//
// An address in the runner's own memory means something else in the judge, so it is marked as
// foreign by a high bit. Nothing in the judge lies at such an address. The simulator asks the
// runner for the bytes when it needs them, and for a GPU they are staged.
#pragma once

#include <driver_types.h>

#include <memory>
#include <optional>

#include "common/course/runner/functions.hpp"
#include "common/grading/remote/runner.hpp"

namespace grading::remote {

// Makes the call fail, without its being made.
struct Refusal {};

// The same pointer if it is to device memory or shared memory, and otherwise a foreign one.
void* operand(const void* pointer);
// For the address of a kernel or of a variable, which only names it.
const void* key(const void* symbol);
void* as_foreign(const void* pointer);
bool is_foreign(const void* pointer);

// The pointers are the runner's, marked or not.
void read_runner(void* target, const void* source, std::size_t bytes);
void write_runner(void* target, const void* source, std::size_t bytes);
std::string read_text(const char* text);

template <typename T>
std::vector<std::remove_const_t<T>> read_array(T* first, std::size_t count) {
  if (count > 1 << 28) throw Refusal();
  std::vector<std::remove_const_t<T>> values(count);
  // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
  read_runner(values.data(), first, count * sizeof(T));
  return values;
}

template <runner::Handle T>
T known(T handle) {
  using Plain = std::remove_const_t<std::remove_pointer_t<T>>*;
  return static_cast<T>(runner::issued_handle(typeid(Plain), handle));
}

bool was_issued(const std::type_info& type, const void* handle);
void revoke_handle(const std::type_info& type, const void* handle);

// One side of a copy. It lasts until the end of the call.
class CopySide {
 public:
  enum class Use { read, written };
  // When the copy runs: in that stream, at once, or whenever a graph is launched.
  struct Time {
    std::optional<cudaStream_t> stream = {};
    bool is_in_graph = false;
  };

  CopySide(const void* pointer, std::size_t bytes, Use use, Time time);
  CopySide(const CopySide&) = delete;
  CopySide& operator=(const CopySide&) = delete;
  ~CopySide();

  operator void*() const { return staged_ ? staged_.get() : pointer_; }

 private:
  void* pointer_;
  std::size_t bytes_;
  Use use_;
  bool is_kept_ = false;
  std::unique_ptr<std::byte[]> staged_;
};

// Reports have this trace of host code until the end of the scope.
class TraceScope {
 public:
  explicit TraceScope(const sim::FixedTrace& trace);
  TraceScope(const TraceScope&) = delete;
  TraceScope& operator=(const TraceScope&) = delete;
  ~TraceScope();

 private:
  sim::FixedTrace trace_;
  const sim::FixedTrace* outer_;
};

}  // namespace grading::remote
