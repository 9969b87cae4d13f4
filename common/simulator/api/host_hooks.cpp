// Watches host code. nvcc's host compiler is told to use g++'s thread and bounds sanitizers, and
// these functions take the place of their libraries. The linker's --wrap option sends the C
// library's copies and fills, and what frees memory, here as well.
#include <malloc.h>

#include <array>
#include <cstring>

#include "common/simulator/include/host_events.hpp"
#include "common/simulator/include/reentrancy_guard.hpp"

namespace sim {
namespace {

// Null until an instrumented object starts, so that the C library's own start-up is left alone.
constinit const host::Filter* filter = nullptr;

bool is_watching() { return filter != nullptr && !ReentrancyGuard::is_held; }

[[gnu::noinline]] void tell_of_access(Address address, std::size_t bytes, bool writes,
                                      const void* caller) {
  host::tell(host::Access{address, bytes, writes, caller});
}

[[gnu::always_inline]] inline void watch(const volatile void* pointer, std::size_t bytes,
                                         bool writes) {
  const Address address = address_of(pointer);
  if (filter == nullptr || !(host::Filter::device.holds(address) || filter->mapped.holds(address)))
    return;
  if (!ReentrancyGuard::is_held && bytes != 0)
    tell_of_access(address, bytes, writes, __builtin_return_address(0));
}

// A loop may read one flag in mapped memory and another in pageable memory, so each has a count.
[[gnu::noinline]] void poll(const volatile void* pointer, std::size_t bytes) {
  constexpr int patience = 1000;
  thread_local std::array<std::pair<Address, int>, 2> of_each_kind;
  if (!is_watching()) return;
  const Address address = address_of(pointer);
  if (host::Filter::device.holds(address)) return watch(pointer, bytes, false);
  auto& polls = of_each_kind[filter->mapped.holds(address) ? 1 : 0];
  polls = {address, polls.first == address ? polls.second + 1 : 0};
  if (polls.second % patience == patience - 1) host::tell(host::Poll{address});
}

void watch_swap(const void* pointer) {
  if (is_watching() && filter->mapped.holds(address_of(pointer)))
    host::tell(host::Swap{address_of(pointer)});
}

// Counted beforehand, so that a sample ends before it fills gigabytes.
void spend_on(std::size_t bytes) {
  constexpr std::size_t host_bytes_per_work = 32;
  if (bytes >= 4096 && is_watching()) host::spend(bytes / host_bytes_per_work);
}

void watch_free(void* block) {
  if (is_watching() && block != nullptr && filter->is_capturing)
    host::tell(host::Free{block, malloc_usable_size(block)});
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

void __tsan_init() { filter = &host::filter(); }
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
  host::tell(host::BadIndex{static_cast<std::int32_t>(index), &check->array->name[0], check});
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
