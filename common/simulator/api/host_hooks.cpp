// Watches host code. nvcc's host compiler is told to use g++'s thread and bounds sanitizers, and
// these functions take the place of their libraries. The linker's --wrap option sends the C
// library's copies and fills, and what frees memory, here as well.
#include <fmt/format.h>
#include <malloc.h>

#include <cstring>
#include <unordered_map>

#include "common/simulator/api/api.hpp"
#include "common/simulator/api/host_functions.hpp"

namespace sim {
namespace {

// Null until an instrumented object starts, so that the C library's own start-up is left alone.
constinit const Memory* memory = nullptr;

[[gnu::noinline]] void tell_of_access(Address address, std::size_t bytes, bool writes,
                                      const void* caller) {
  const ReentrancyGuard guard;
  const Region* region = memory->find(address);
  if (region == nullptr) return;
  static auto& sites = *new std::unordered_map<const void*, const Site*>;
  const Site*& site = sites[caller];
  if (site == nullptr) site = &device().context.add_site(host_trace());
  device().tell<&Observer::on_host_access>(HostAccess{site, region, address, bytes, writes});
}

[[gnu::always_inline]] inline void watch(const volatile void* pointer, std::size_t bytes,
                                         bool writes) {
  const Address address = address_of(pointer);
  if (memory == nullptr || !(addresses::is_device(address) || memory->may_be_on_host(address)))
    return;
  if (!ReentrancyGuard::is_held && bytes != 0)
    tell_of_access(address, bytes, writes, __builtin_return_address(0));
}

// Host code that polls pinned or managed memory is waiting for the device. If it polls other
// memory, it may be waiting for a host function.
[[gnu::noinline]] void poll(const volatile void* pointer, std::size_t bytes) {
  constexpr int patience = 1000;
  thread_local std::array<std::pair<const volatile void*, int>, 2> of_each_kind;
  if (memory == nullptr || ReentrancyGuard::is_held) return;
  if (addresses::is_device(address_of(pointer))) return watch(pointer, bytes, false);
  auto& polls = of_each_kind[memory->may_be_on_host(address_of(pointer)) ? 1 : 0];
  polls = {pointer, polls.first == pointer ? polls.second + 1 : 0};
  if (polls.second % patience != patience - 1) return;
  const ReentrancyGuard guard;
  Queue& queue = device().queue;
  if (queue.is_empty() || queue.running() != nullptr) return;
  if (memory->find(address_of(pointer)) == nullptr) return run_host_functions();
  api("a loop that polls memory", [&] { queue.finish_everything(); });
}

void watch_swap(const void* pointer) {
  if (memory == nullptr || ReentrancyGuard::is_held || !memory->may_be_on_host(address_of(pointer)))
    return;
  const ReentrancyGuard guard;
  device().tell<&Observer::on_host_swap>(HostSwap{address_of(pointer)});
}

// Counted beforehand, so that a sample ends before it fills gigabytes.
void spend_on(std::size_t bytes) {
  constexpr std::size_t bytes_per_work = 32;
  if (bytes >= 4096 && memory != nullptr && !ReentrancyGuard::is_held)
    device().context.spend(bytes / bytes_per_work);
}

void watch_free(void* block) {
  if (memory == nullptr || ReentrancyGuard::is_held || block == nullptr ||
      !device().captures.is_any_active())
    return;
  const ReentrancyGuard guard;
  if (const Trace* copy = device().captures.copy_that_uses(block, malloc_usable_size(block))) {
    device().report({Severity::fatal, Code::dangling_copy,
                     "a copy keeps the address of host memory that is freed before the graph runs",
                     *copy});
  }
}

struct BoundsCheck {
  struct Type {
    std::uint16_t kind;
    std::uint16_t info;
    char name[1];
  };

  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const Type* array;
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
extern "C" {

void __tsan_init() { memory = &device().context.memory; }
void __tsan_vptr_update(void* /*at*/, void* /*table*/) {}
void __tsan_read_range(void* at, std::size_t bytes) { watch(at, bytes, false); }
void __tsan_write_range(void* at, std::size_t bytes) { watch(at, bytes, true); }

#define SIM_HOOKS(bytes)                                          \
  void __tsan_read##bytes(void* at) { watch(at, bytes, false); }  \
  void __tsan_write##bytes(void* at) { watch(at, bytes, true); }  \
  void __tsan_volatile_read##bytes(void* at) { poll(at, bytes); } \
  void __tsan_volatile_write##bytes(void* at) { watch(at, bytes, true); }
SIM_HOOKS(1)
SIM_HOOKS(2)
SIM_HOOKS(4)
SIM_HOOKS(8)
SIM_HOOKS(16)

// Host code reaches these through std::shared_ptr and std::atomic.
#define SIM_UPDATE(bits, name, builtin)                                              \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at,          \
                                                   std::uint##bits##_t value, int) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                     \
  }
#define SIM_SWAP(bits, name)                                                                \
  bool __tsan_atomic##bits##_##name(std::uint##bits##_t* at, std::uint##bits##_t* expected, \
                                    std::uint##bits##_t value, int, int) {                  \
    watch_swap(at);                                                                         \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                   \
  }
#define SIM_ATOMICS(bits)                                                              \
  std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* at, int) { \
    poll(at, sizeof *at);                                                              \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                      \
  }                                                                                    \
  SIM_UPDATE(bits, store, __atomic_exchange_n)                                         \
  SIM_UPDATE(bits, exchange, __atomic_exchange_n)                                      \
  SIM_UPDATE(bits, fetch_add, __atomic_fetch_add)                                      \
  SIM_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                      \
  SIM_UPDATE(bits, fetch_and, __atomic_fetch_and)                                      \
  SIM_UPDATE(bits, fetch_or, __atomic_fetch_or)                                        \
  SIM_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                      \
  SIM_SWAP(bits, compare_exchange_strong)                                              \
  SIM_SWAP(bits, compare_exchange_weak)
SIM_ATOMICS(8)
SIM_ATOMICS(16)
SIM_ATOMICS(32)
SIM_ATOMICS(64)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

void __ubsan_handle_out_of_bounds(const BoundsCheck* check, std::int64_t index) {
  const ReentrancyGuard guard;
  if (!device().reporter.is_first(Code::array_index, check)) return;
  device().report({Severity::hazard, Code::array_index,
                   fmt::format("host code uses index {} in an array of type {}",
                               static_cast<std::int32_t>(index), &check->array->name[0]),
                   host_trace()});
}

void* __wrap_memmove(void* target, const void* source, std::size_t bytes) {
  spend_on(bytes);
  watch(source, bytes, false);
  watch(target, bytes, true);
  return std::memmove(target, source, bytes);
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* target, const void* source,
                                                     std::size_t bytes);

void* __wrap_memset(void* target, int byte, std::size_t bytes) {
  spend_on(bytes);
  watch(target, bytes, true);
  return std::memset(target, byte, bytes);
}

// free, and operator delete for an object and for an array.
#define SIM_FREE(name, release)     \
  void __wrap_##name(void* block) { \
    watch_free(block);              \
    release(block);                 \
  }
SIM_FREE(free, std::free)
SIM_FREE(_ZdlPv, ::operator delete)
SIM_FREE(_ZdaPv, ::operator delete[])
void __wrap__ZdlPvm(void* block, std::size_t /*bytes*/) { __wrap__ZdlPv(block); }
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

}  // namespace sim
