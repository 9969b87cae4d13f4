#include "common/grading/remote/operands.hpp"

#include <cuda_runtime_api.h>

#include <mutex>
#include <typeindex>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/report.hpp"

namespace grading::remote {
namespace {

using namespace runner;

constexpr sim::Address foreign_bit = sim::Address{1} << 54;
constexpr std::size_t most_bytes_at_once = 1 << 20;

std::byte* in_runner(const void* pointer) {
  return static_cast<std::byte*>(sim::as_pointer(sim::address_of(pointer) & ~foreign_bit));
}

bool is_shared(const void* pointer) {
  const sim::Address address = sim::address_of(pointer);
  return shared::pinned.holds(address) || shared::pageable.holds(address);
}

std::mutex handles_mutex;
auto& handles = *new std::set<std::pair<std::type_index, const void*>>;

bool is_captured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}

}  // namespace

void* as_foreign(const void* pointer) {
  return pointer == nullptr ? nullptr : sim::as_pointer(sim::address_of(pointer) | foreign_bit);
}

bool is_foreign(const void* pointer) { return (sim::address_of(pointer) & foreign_bit) != 0; }

void* operand(const void* pointer) {
  return is_shared(pointer) || backend::is_on_device(pointer) ? const_cast<void*>(pointer)
                                                              : as_foreign(pointer);
}

// A managed variable goes by the address of its memory.
const void* key(const void* symbol) {
  return backend::is_simulator && is_shared(symbol) ? symbol : as_foreign(symbol);
}

void read_runner(void* target, const void* source, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += most_bytes_at_once) {
    const Range piece{in_runner(source) + done, std::min(bytes - done, most_bytes_at_once)};
    ask(Message(Kind::read, piece)).take(static_cast<std::byte*>(target) + done, piece.bytes);
  }
}

void write_runner(void* target, const void* source, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += most_bytes_at_once) {
    Message request(Kind::write, in_runner(target) + done);
    request.append(static_cast<const std::byte*>(source) + done,
                   std::min(bytes - done, most_bytes_at_once));
    tell(request);
  }
}

// It is read in aligned pieces, so that none goes into the next page.
std::string read_text(const char* text) {
  constexpr std::size_t piece = 256;
  constexpr std::size_t longest = 1 << 16;
  std::string all;
  while (all.find('\0') == std::string::npos && all.size() < longest) {
    const char* next = text + all.size();
    const std::vector<char> more = read_array(next, piece - sim::address_of(next) % piece);
    all.append(more.begin(), more.end());
  }
  return all.substr(0, all.find('\0'));
}

bool was_issued(const std::type_info& type, const void* handle) {
  const std::scoped_lock lock(handles_mutex);
  return handles.contains({type, handle});
}

void revoke_handle(const std::type_info& type, const void* handle) {
  const std::scoped_lock lock(handles_mutex);
  handles.erase({type, handle});
}

CopySide::CopySide(const void* pointer, std::size_t bytes, Use use, Time time)
    : pointer_(operand(pointer)), bytes_(bytes), use_(use) {
  if (backend::is_simulator || pointer == nullptr || is_shared(pointer)) return;
  // The runner's own memory may happen to lie at an address that the card uses.
  if (!is_foreign(pointer_) && !ask(Message(Kind::is_mapped, pointer)).get<bool>()) return;
  is_kept_ = time.is_in_graph || (time.stream && is_captured(*time.stream));
  if (is_kept_ && use == Use::written)
    backend::exit_unsupported("a graph that copies to pageable memory");
  staged_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  read_runner(staged_.get(), pointer, bytes);
}

CopySide::~CopySide() {
  if (staged_ && use_ == Use::written) write_runner(pointer_, staged_.get(), bytes_);
  if (is_kept_) std::ignore = staged_.release();  // the graph reads it at each launch
}

TraceScope::TraceScope(const sim::FixedTrace& trace)
    : trace_(trace), outer_(std::exchange(sim::trace_of_caller, &trace_)) {}

TraceScope::~TraceScope() { sim::trace_of_caller = outer_; }

}  // namespace grading::remote

void runner::issue_handle(const std::type_info& type, const void* handle) {
  const std::scoped_lock lock(grading::remote::handles_mutex);
  grading::remote::handles.emplace(type, handle);
}

void* runner::issued_handle(const std::type_info& type, const void* handle) {
  using namespace grading::remote;
  if (handle == nullptr || was_issued(type, handle) ||
      (type == typeid(cudaStream_t) &&
       (handle == cudaStreamLegacy || handle == cudaStreamPerThread)))
    return const_cast<void*>(handle);
  if (!grading::backend::is_simulator) throw Refusal();
  // The simulator knows that it has not created this, and says so in the terms of the call.
  static std::array<std::byte, 4096> nothing;
  return nothing.data();
}

void runner::require_shared(const void* pointer) {
  using namespace grading::remote;
  if (grading::backend::is_simulator && is_foreign(operand(pointer))) {
    grading::give_up(
        "the test passes a pointer to its own host memory, which the answer cannot reach. It must "
        "use Trial::host()");
  }
}
