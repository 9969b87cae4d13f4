// What the judge and the runner send each other: a kind, and values in the order of their writing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runner {

// A message gets one reply, unless its comment says otherwise. Other messages may come first.
enum class Kind : std::uint32_t {
  reply,

  // From the judge.
  call_function,    // of the answer
  host_function,    // run one that the answer has put in a stream
  stream_callback,  // the same, for cudaStreamAddCallback
  read,             // ranges of the runner's memory
  write,            // no reply
  is_mapped,        // whether the runner has memory at an address
  protect,          // opens or closes pages that are lent to it; no reply
  serve_callbacks,  // start the thread for host functions; no reply
  start_copy,       // fork, and let the copy use the second bank; no reply
  end_copy,

  // From the runner.
  cuda_call,
  callback,  // of a function that the judge has passed as an argument
  host_accesses,
  host_event,
  progress,
  unsupported,    // a function that is not passed on, which ends the judge
  thread_starts,  // no reply
  thread_ends
};

// A message is shorter than its reader expects, or makes no sense.
struct BadMessage : std::runtime_error {
  BadMessage() : std::runtime_error("a message from the runner is damaged") {}
};

struct Message {
  template <typename... Values>
  explicit Message(Kind its_kind = Kind::reply, const Values&... values) : kind(its_kind) {
    (put(values), ...);
  }

  template <typename T>
  void put(const T& value) {
    if constexpr (requires { value.data() + value.size(); }) {
      put(value.size());
      append(value.data(), value.size() * sizeof *value.data());
    } else {
      static_assert(std::is_trivially_copyable_v<T>, "only plain data can go to another process");
      append(static_cast<const void*>(&value), sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    }
  }

  template <typename T>
  T get() {
    if constexpr (requires(T values) { values.resize(0); }) {
      const auto count = get<std::size_t>();
      if (count > bytes.size()) throw BadMessage();
      T values;
      values.resize(count);
      take(values.data(), count * sizeof *values.data());
      return values;
    } else {
      T value;
      take(static_cast<void*>(&value), sizeof(T));  // NOLINT(bugprone-sizeof-expression)
      return value;
    }
  }

  void append(const void* source, std::size_t count) {
    const auto* first = static_cast<const std::byte*>(source);
    bytes.insert(bytes.end(), first, first + count);
  }

  void take(void* target, std::size_t count) {
    if (count > bytes.size() - taken) throw BadMessage();
    if (count > 0) std::memcpy(target, &bytes[taken], count);
    taken += count;
  }

  bool has_more() const { return taken < bytes.size(); }

  Kind kind;
  std::vector<std::byte> bytes;
  std::size_t taken = 0;
};

}  // namespace runner
