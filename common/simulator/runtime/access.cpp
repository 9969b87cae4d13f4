#include "common/simulator/runtime/access.hpp"

#include <fmt/format.h>

#include <cstring>
#include <optional>
#include <utility>

#include "common/simulator/runtime/block.hpp"
#include "common/simulator/runtime/traffic.hpp"

namespace sim {
namespace {

// The compiler checks an index before the access. If the array turns out to be a region, the
// region's report is the better one, since it has the name.
SIM_STATE std::optional<Hazard> bad_index;

std::string deed(const Region& region, const char* address, std::size_t bytes, Mode mode) {
  const char* verb = !writes(mode) ? "reads" : reads(mode) ? "updates" : "writes";
  return fmt::format("{} {} {}", who(actor), verb, region.spell(address, bytes));
}

void out_of_bounds(const Region& region, char* address, std::size_t bytes, Mode mode, Place place) {
  bad_index.reset();
  if (region.freed) {
    stop_kernel(cudaErrorIllegalAddress, "use-after-free",
                deed(region, address, bytes, mode) + ", which has been freed");
  }
  // The access lands in a gap, so the kernel can go on and its answer be judged too.
  for (char* byte = address; byte < address + bytes; ++byte) {
    if (!region.holds(byte, 1)) poison(byte, 1);
  }
  if (!first_time("out-of-bounds", place)) return;
  report({Severity::hazard,
          region.space == Space::shared ? "shared-out-of-bounds" : "out-of-bounds",
          fmt::format("{}, but {} has {}", deed(region, address, bytes, mode), region.name,
                      region.extent()),
          current_trace(),
          {},
          region.name});
}

void uninitialised(const Region& region, char* address, std::size_t bytes, Mode mode, Place place) {
  if (!first_time("uninitialised", place)) return;
  const std::string what = deed(region, address, bytes, mode);
  if (region.space == Space::shared) {
    report({Severity::suspicion, "uninitialised-shared",
            what + ", which no thread of that block has written", current_trace()});
  } else if (region.garbage_byte >= 0) {
    report({Severity::suspicion, "not-cleared", what + ", which still holds garbage",
            current_trace()});
  } else if (region.element_size != 0) {
    // Whoever described the buffer also fills it. That copy is yet to run, and will report the
    // race.
    report({Severity::suspicion, "race-between-streams", what + ", which is not filled yet",
            current_trace()});
  } else {
    report(
        {Severity::hazard, "uninitialised", what + ", which nothing has written", current_trace()});
  }
}

void note_reader(const char* address, std::size_t bytes) {
  for (auto& [input, blocks] : counts.readers) {
    for (std::size_t at = 0; at + sizeof input <= bytes; at += sizeof input) {
      float value = 0;
      std::memcpy(&value, address + at, sizeof value);
      if (value == input) blocks.insert(block_start);
    }
  }
}

void note_writer(const char* address, std::size_t bytes, bool atomic) {
  for (auto& [output, writers] : counts.writers) {
    if (output < address || output >= address + bytes) continue;
    writers.all.insert(block_start);
    if (!atomic) writers.plain.insert(block_start);
  }
}

void count(Region& region, const char* address, std::size_t bytes, Mode mode, Place place) {
  const bool atomic = reads(mode) && writes(mode);
  if (writes(mode)) region.use.bytes_written += bytes;
  if (writes(mode) && region.space != Space::shared) counts.bytes_written += bytes;
  if (region.space != Space::shared && !std::exchange(threads[actor].is_busy, true)) {
    ++counts.busy_threads;
  }
  if (region.space != Space::shared) {
    writes(mode) ? note_writer(address, bytes, atomic) : note_reader(address, bytes);
  }
  if (!atomic) {
    if (counting_traffic) record_traffic(region, address, bytes, writes(mode), place);
  } else if (region.space == Space::shared) {
    ++counts.shared_atomics;
  } else if (counts.global_atomics++ == 0) {
    counts.global_atomic_at = current_trace();
  }
}

}  // namespace

void check_device_access(Region& region, char* address, std::size_t bytes, Mode mode, Place place) {
  if (actor == the_host && (region.space == Space::device || region.space == Space::shared)) {
    if (!first_time("device-pointer", place)) return;
    return report({Severity::fatal, "device-pointer",
                   deed(region, address, bytes, mode) + ", which is in device memory",
                   current_trace()});
  }
  if (mode != Mode::read && mode != Mode::write && actor >= 0) yield_if_polling(address);
  if (!region.holds(address, bytes)) return out_of_bounds(region, address, bytes, mode, place);
  if (actor >= 0) count(region, address, bytes, mode, place);
  if (actor == the_host && reads(mode)) counts.bytes_read_by_host += bytes;
  if (!record_access(region, address, bytes, mode, place) && reads(mode)) {
    uninitialised(region, address, bytes, mode, place);
  }
}

void reject_host_pointer(const void* address, Mode mode) {
  settle_accesses();  // an overrun of a local array may be what has wrecked this pointer
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const bool wild =
      number < gap_size || number - reinterpret_cast<std::uintptr_t>(arena) < arena_size;
  stop_kernel(cudaErrorIllegalAddress, wild ? "wild-pointer" : "host-pointer",
              fmt::format("{} {} {}", who(actor), writes(mode) ? "writes" : "reads",
                          number < gap_size ? "through a null pointer"
                                            : "memory that is not on the device"));
}

void check_alignment_failure(const void* address, std::size_t alignment, const char* type) {
  const Region* region = region_at(address);
  if (region == nullptr || actor < 0) return;
  stop_kernel(cudaErrorMisalignedAddress, "misaligned",
              fmt::format("{} uses {} as {}, but its address is not a multiple of {}", who(actor),
                          region->spell(static_cast<const char*>(address), 1), type, alignment));
}

void check_index_failure(std::int64_t index, const char* array_type, Place place) {
  if (bad_index || !first_time("index", place)) return;
  bad_index = {
      Severity::suspicion, "array-index",
      fmt::format("{} uses index {} in an array of type {}", who(actor), index, array_type),
      current_trace()};
  report(*bad_index);  // now, in case the access wrecks the stack
  bad_index->severity = Severity::hazard;
  if (actor == the_host) settle_accesses();
}

void settle_accesses() {
  settle_races();
  if (bad_index) report(*bad_index);
  bad_index.reset();
}

}  // namespace sim
