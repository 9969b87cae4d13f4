// The functions that g++ calls before each access when told to use its sanitizers, and the C
// library functions that sim/prelude.hpp redirects. Their names and parameters are the compiler's.
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/access.hpp"
#include "common/simulator/runtime/block.hpp"
#include "common/simulator/runtime/fibers.hpp"

namespace sim {
namespace {

// Most accesses are to a thread's own variables, so that case comes first and works nothing out.
[[gnu::always_inline]] inline void watch(const volatile void* pointer, std::size_t bytes,
                                         Mode mode) {
  char* address = static_cast<char*>(const_cast<void*>(pointer));
  if (on_fiber_stack(address)) {
    ++counts.steps;
  } else if (Region* region = region_at(address)) {
    check_device_access(*region, address, bytes, mode, SIM_CALLER);
  } else if (actor >= 0 && (address < &__executable_start || address >= &_end)) {
    reject_host_pointer(address, mode);
  }
}

struct TypeDescription {
  std::uint16_t kind;
  std::uint16_t info;
  char name[1];
};

struct CheckDescription {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const TypeDescription* type;
  unsigned char log_alignment;  // for an alignment check only
};

}  // namespace

void atomic_access(const volatile void* address, std::size_t bytes, Scope scope, Update update) {
  const bool compare_and_swap = update == Update::compare_and_swap;
  const Mode in_block = compare_and_swap ? Mode::block_compare_and_swap : Mode::block_atomic;
  const Mode on_device = compare_and_swap ? Mode::compare_and_swap : Mode::atomic;
  const Mode mode = scope == Scope::block ? in_block : on_device;
  watch(address, bytes, mode);

  // The new value may be worked out from an earlier read, and on a GPU others get in between.
  char* word = static_cast<char*>(const_cast<void*>(address));
  Region* region = region_at(word);
  if (update != Update::combine && region != nullptr && region->holds(word, bytes) && give_way()) {
    record_access(*region, word, bytes, mode, SIM_CALLER);  // it now comes after theirs
  }
}

void fence(Scope scope) { record_fence(scope == Scope::device); }

void trap() { stop_kernel(cudaErrorLaunchFailure, "assertion", who(actor) + " calls __trap()"); }

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
extern "C" {

#define SIM_HOOKS(bytes)                                                                \
  void __tsan_read##bytes(void* at) { watch(at, bytes, Mode::read); }                   \
  void __tsan_write##bytes(void* at) { watch(at, bytes, Mode::write); }                 \
  void __tsan_volatile_read##bytes(void* at) { watch(at, bytes, Mode::volatile_read); } \
  void __tsan_volatile_write##bytes(void* at) { watch(at, bytes, Mode::volatile_write); }
SIM_HOOKS(1)
SIM_HOOKS(2)
SIM_HOOKS(4)
SIM_HOOKS(8)
SIM_HOOKS(16)

void __tsan_read_range(void* at, std::size_t bytes) { watch(at, bytes, Mode::read); }
void __tsan_write_range(void* at, std::size_t bytes) { watch(at, bytes, Mode::write); }
void __tsan_vptr_update(void* /*at*/, void* /*table*/) {}
void __tsan_init() {}

// Host code reaches these through std::shared_ptr and std::atomic.
#define SIM_HOST_ATOMICS(bits, T)                                                                  \
  T __tsan_atomic##bits##_load(const T* at, int) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); } \
  void __tsan_atomic##bits##_store(T* at, T value, int) {                                          \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                                 \
  }                                                                                                \
  T __tsan_atomic##bits##_fetch_add(T* at, T value, int) {                                         \
    return __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST);                                        \
  }
SIM_HOST_ATOMICS(8, std::uint8_t)
SIM_HOST_ATOMICS(32, std::uint32_t)
SIM_HOST_ATOMICS(64, std::uint64_t)

void __ubsan_handle_out_of_bounds(const CheckDescription* check, std::int64_t index) {
  check_index_failure(static_cast<std::int32_t>(index), check->type->name, SIM_CALLER);
}

void __ubsan_handle_type_mismatch_v1(const CheckDescription* check, const void* address) {
  check_alignment_failure(address, std::size_t{1} << check->log_alignment, check->type->name);
}

void* sim_memcpy(void* target, const void* source, std::size_t bytes) {
  if (bytes == 0) return target;
  watch(source, bytes, Mode::read);
  watch(target, bytes, Mode::write);
  return std::memmove(target, source, bytes);
}

void* sim_memset(void* target, int byte, std::size_t bytes) {
  if (bytes == 0) return target;
  watch(target, bytes, Mode::write);
  return std::memset(target, byte, bytes);
}

void* sim_malloc(std::size_t bytes) {
  if (actor >= 0) unsupported("malloc in a kernel");
  return std::malloc(bytes);
}

void sim_assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/,
                     const char* /*function*/) {
  stop_kernel(cudaErrorAssert, "assertion",
              fmt::format("{} fails the assertion {}", who(actor), condition));
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

}  // namespace sim
