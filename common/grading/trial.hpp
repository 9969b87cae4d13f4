// One case of a test: its description, its random numbers, its buffers and its stream.
#pragma once

#include <fmt/format.h>

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/cuda/handle.hpp"
#include "common/cuda/stream.hpp"
#include "common/grading/activity.hpp"
#include "common/grading/buffer.hpp"
#include "common/grading/remote/shared_memory.hpp"
#include "common/grading/values.hpp"

namespace grading {

using Call = std::function<void(cudaStream_t)>;

using GraphExec = workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy>;

enum class Memory { pageable, pinned };

class Trial {
 public:
  // The description continues "With ", as in Trial("n = {}", n). With the seed, it alone decides
  // the random numbers, so a case has the same inputs however it is reached.
  template <typename... Values>
  explicit Trial(fmt::format_string<Values...> description, Values&&... values) {
    begin(fmt::format(description, std::forward<Values>(values)...));
  }

  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  Random& random() { return random_; }
  cudaStream_t stream() const { return stream_; }

  // `offset` moves the array that many elements off its alignment.
  template <typename T>
  Array<T> input(std::string name, const std::vector<T>& values, std::size_t offset = 0) {
    return filled(add<T>(std::move(name), Buffer::Role::input, values.size(), offset), values);
  }

  template <typename T>
  Array<T> in_out(std::string name, const std::vector<T>& values) {
    return filled(add<T>(std::move(name), Buffer::Role::in_out, values.size(), 0), values);
  }

  // Holds garbage at the start of every call.
  template <typename T>
  Array<T> output(std::string name, std::size_t count, std::size_t offset = 0) {
    return {add<T>(std::move(name), Buffer::Role::output, count, offset), count};
  }

  void* scratch(std::size_t bytes);

  // The student's code is in another process, and can reach no host memory but this.
  template <typename T>
  std::span<T> host(const std::string& name, std::size_t count, Memory memory = Memory::pageable) {
    return {static_cast<T*>(add_on_host(name, count, sizeof(T), memory)), count};
  }

  // Calls the student's code with a non-blocking stream that already has work on it, and waits.
  // Fails if the code throws, crashes, hangs, leaves a CUDA error behind or changes an input.
  void run(const Call& call);

  // The same, for a function that takes no stream. `on_return` sees what the caller would see,
  // before anything else has waited for the GPU.
  void run_blocking(const std::function<void()>& call, const std::function<void()>& on_return = {});

  // The two halves of run(), for a call that is captured once and replayed many times.
  GraphExec capture(const Call& call);
  void replay(const GraphExec& graph);

  // On the simulator, fails unless kernels did the work on `elements` elements, not the CPU.
  void expect_work_in_kernels(std::size_t elements) const;

  // About the latest call. The activity is empty on a GPU, and the time meaningless on the
  // simulator.
  const Activity& activity() const { return activity_; }
  double seconds() const { return seconds_; }

 private:
  friend class Case;

  enum class Run { call, capture };

  void begin(std::string description);
  void* add_on_host(const std::string& name, std::size_t count, std::size_t element_size,
                    Memory memory);
  void prepare();
  void run_once(const std::function<void()>& call, const std::function<void()>& on_return,
                Run kind_of_run = Run::call);

  template <typename T>
  Buffer& add(std::string name, Buffer::Role role, std::size_t count, std::size_t offset) {
    return add(std::move(name), role, {count, sizeof(T), offset, garbage_byte<T>});
  }

  Buffer& add(std::string name, Buffer::Role role, Buffer::Shape shape) {
    return buffers_.emplace_back(std::move(name), role, shape, stream_);
  }

  template <typename T>
  static Array<T> filled(Buffer& buffer, const std::vector<T>& values) {
    buffer.upload(0, std::as_bytes(std::span(values)));
    return {buffer, values.size()};
  }

  std::string description_;
  Random random_;
  workbook::Stream stream_;
  std::deque<Buffer> buffers_;
  std::deque<remote::LentMemory> lent_;
  std::deque<workbook::Handle<void*, cudaFreeHost>> pinned_;
  Activity activity_;
  double seconds_ = 0;
};

}  // namespace grading
