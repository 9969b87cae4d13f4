#include "common/simulator/include/trace.hpp"

#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <span>

namespace sim {
namespace {

// The program or a shared library, as it lies in memory.
struct LoadedFile {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  const char* path = nullptr;  // null for the program

  bool holds(const void* code) const {
    return reinterpret_cast<std::uintptr_t>(code) - start < end - start;
  }
};

// With null, the program.
LoadedFile file_that_holds(const void* wanted) {
  std::pair search(wanted, LoadedFile());
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        auto& [address, file] = *static_cast<decltype(search)*>(data);
        file = {info->dlpi_addr, info->dlpi_addr, address == nullptr ? nullptr : info->dlpi_name};
        for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
          file.end =
              std::max<std::uintptr_t>(file.end, file.start + segment.p_vaddr + segment.p_memsz);
        return address == nullptr || file.holds(address) ? 1 : 0;
      },
      &search);
  return search.second;
}

// Of a fixed size, so that a signal handler can read it.
std::array<LoadedFile, 64> traced_files{file_that_holds(nullptr)};
std::atomic<std::size_t> traced_count = 1;

}  // namespace

Frame host_frame(const void* code) {
  for (const LoadedFile& file : std::span(traced_files).first(traced_count)) {
    if (file.holds(code))
      return {.address = reinterpret_cast<std::uintptr_t>(code) - file.start, .library = file.path};
  }
  return {};
}

void trace_library_at(const void* address) {
  if (host_frame(address) != Frame{} || traced_count == traced_files.size()) return;
  LoadedFile& file = traced_files[traced_count] = file_that_holds(address);
  file.path = realpath(file.path, nullptr);  // outlives the library, and any change of folder
  if (file.path != nullptr) ++traced_count;
}

FixedTrace fixed_host_trace() {
  if (trace_of_caller != nullptr) return *trace_of_caller;
  std::array<void*, FixedTrace().size()> calls{};
  const int depth = backtrace(calls.data(), calls.size());
  FixedTrace trace{};
  for (int i = 0, kept = 0; i < depth; ++i) {
    // A return address lies just after its call, and perhaps on the next line.
    trace[kept] = host_frame(static_cast<const char*>(calls[i]) - 1);
    if (trace[kept] != Frame{}) ++kept;
  }
  return trace;
}

// Flattened, to leave one frame fewer to unwind.
[[gnu::flatten]] Trace host_trace() {
  const FixedTrace trace = fixed_host_trace();
  return {trace.begin(), std::ranges::find(trace, Frame{})};
}

}  // namespace sim
