// Device memory that a test hands to the student's code.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/topics/topics.hpp"

namespace grading {

// A float, a double or a half.
template <typename T>
concept Real = std::is_convertible_v<T, float> && !std::is_integral_v<T>;

// What outputs hold on entry: a NaN, or a whole number far from any answer.
template <typename T>
inline constexpr unsigned char garbage_byte = Real<T> ? 0xff : 0x5a;

inline constexpr const char* scratch_name = "scratch";

// Most overruns come from spare threads. One of the scratch memory has other causes.
inline Topic overrun_topic(const std::string& buffer) {
  return buffer == scratch_name ? topic::scratch_overrun : topic::out_of_bounds;
}

class Buffer {
 public:
  enum class Role { input, output, in_out, scratch };

  struct Shape {
    std::size_t count;
    std::size_t element_size;
    std::size_t offset;  // in elements, from a 256-byte boundary
    unsigned char garbage;
  };

  Buffer(std::string name, Role role, Shape shape, cudaStream_t stream);

  void* data() const { return memory_.data() + lead_; }
  std::size_t bytes() const { return shape_.count * shape_.element_size; }
  std::size_t count() const { return shape_.count; }
  Role role() const { return role_; }
  const std::string& name() const { return name_; }

  void upload(std::size_t at_byte, std::span<const std::byte> values);
  void download(void* target) const;

  void keep_between_calls() { role_ = Role::in_out; }

  // Queues on the stream whatever must come before a call.
  void prepare() const;

  // After a call: fails if an input has changed, and reports a write outside the buffer.
  void verify() const;

 private:
  std::string name_;
  Role role_;
  Shape shape_;
  cudaStream_t stream_;
  std::size_t guard_;
  std::size_t lead_;
  workbook::DeviceBuffer<std::byte> memory_;
  std::vector<std::byte> original_;  // of an input
};

// A typed view of a Buffer, which stands wherever the device pointer would.
template <typename T>
class Array {
 public:
  Array(Buffer& buffer, std::size_t size) : buffer_(&buffer), size_(size) {}

  operator T*() const { return static_cast<T*>(buffer_->data()); }
  const std::string& name() const { return buffer_->name(); }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    buffer_->download(values.data());
    return values;
  }

  // For an output that is the input of later calls.
  void keep_between_calls() const { buffer_->keep_between_calls(); }

  void set(std::size_t index, T value) const {
    buffer_->upload(index * sizeof(T), std::as_bytes(std::span(&value, 1)));
  }

 private:
  Buffer* buffer_;
  std::size_t size_;
};

}  // namespace grading
