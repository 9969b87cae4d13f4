#include "common/grading/buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"

namespace grading {
namespace {

// The simulator and compute-sanitizer watch the edges themselves, and a guard would hide them.
std::size_t guard_bytes() { return backend::is_simulator || options().sanitized ? 0 : 4096; }

// Where a buffer does not start its allocation, code that frees it fails on the spot.
std::size_t margin_bytes() { return backend::is_simulator ? 256 : guard_bytes(); }

// The simulator would report a failed allocation as the student's.
std::size_t checked_size(std::size_t bytes) {
  std::size_t available = SIZE_MAX;
  std::size_t total = 0;
  if (backend::is_simulator) CUDA_CHECK(cudaMemGetInfo(&available, &total));
  if (bytes > available) give_up("the arrays of this case do not fit in the simulator's memory");
  return std::max<std::size_t>(bytes, 1);
}

std::vector<std::byte> fetch(const std::byte* source, std::size_t bytes) {
  std::vector<std::byte> copy(bytes);
  CUDA_CHECK(cudaMemcpy(copy.data(), source, bytes, cudaMemcpyDeviceToHost));
  return copy;
}

}  // namespace

Buffer::Buffer(std::string name, Role role, Shape shape, cudaStream_t stream)
    : name_(std::move(name)),
      role_(role),
      shape_(shape),
      stream_(stream),
      guard_(guard_bytes()),
      lead_(margin_bytes() + shape.offset * shape.element_size),
      memory_(checked_size(lead_ + bytes() + guard_)) {
  backend::describe(data(), shape.count, shape.element_size, name_);
  // Filling the scratch memory would be most of a sample's work.
  if (role == Role::output || (role == Role::scratch && !backend::is_sample()))
    backend::mark_as_garbage(data(), shape.garbage);
  if (role == Role::input) original_.resize(bytes());
  if (!backend::is_simulator) {
    CUDA_CHECK(cudaMemsetAsync(memory_.data(), shape.garbage, memory_.bytes(), stream_));
  }
}

void Buffer::upload(std::size_t at_byte, std::span<const std::byte> values) {
  if (role_ == Role::input) std::ranges::copy(values, original_.data() + at_byte);
  CUDA_CHECK(cudaMemcpyAsync(static_cast<std::byte*>(data()) + at_byte, values.data(),
                             values.size(), cudaMemcpyHostToDevice, stream_));
}

void Buffer::download(void* target) const {
  CUDA_CHECK(cudaMemcpyAsync(target, data(), bytes(), cudaMemcpyDeviceToHost, stream_));
  CUDA_CHECK(cudaStreamSynchronize(stream_));
}

void Buffer::prepare() const {
  if (role_ == Role::scratch && backend::is_simulator) {
    if (!backend::is_sample())
      backend::mark_as_garbage(data(), shape_.garbage);  // far cheaper than a watched memset
  } else if (role_ == Role::output || role_ == Role::scratch) {
    CUDA_CHECK(cudaMemsetAsync(data(), shape_.garbage, bytes(), stream_));
  }
}

void Buffer::verify() const {
  if (guard_ != 0) {
    const auto check = [&](const std::byte* guard, std::size_t size, const char* side) {
      if (fetch(guard, size) == std::vector(size, std::byte{shape_.garbage})) return;
      report_finding(kind::hazards,
                     {overrun_topic(name_), fmt::format("something writes {} of {}", side, name_)});
    };
    check(memory_.data(), lead_, "before the start");
    check(memory_.data() + lead_ + bytes(), guard_, "past the end");
  }
  // In pieces, since fresh memory for a whole large array takes longer to get than to compare.
  constexpr std::size_t piece = 1 << 22;
  for (std::size_t first = 0; first < original_.size(); first += piece) {
    const std::vector<std::byte> now =
        fetch(memory_.data() + lead_ + first, std::min(piece, bytes() - first));
    const std::byte* before = original_.data() + first;
    if (std::memcmp(now.data(), before, now.size()) == 0) continue;
    const std::size_t byte =
        std::mismatch(now.begin(), now.end(), before).second - original_.data();
    fail({topic::input_changed, fmt::format("{}[{}] is changed, though it is an input", name_,
                                            byte / shape_.element_size)});
  }
}

}  // namespace grading
