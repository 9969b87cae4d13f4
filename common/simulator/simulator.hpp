// What a program that is linked with the simulator can ask of it, beyond the CUDA runtime API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

// Places in the program as addr2line takes them, innermost call first.
using Trace = std::vector<std::uintptr_t>;

enum class Severity {
  suspicion,    // legal as long as the value is thrown away; it explains a wrong answer
  hazard,       // wrong, though a GPU may carry on
  fatal,        // a GPU would give no answer, or none in time
  unsupported,  // valid CUDA that the simulator cannot run
};

struct Hazard {
  Severity severity;
  std::string kind;  // such as "out-of-bounds" or "race"
  std::string text;
  Trace where;
  Trace other = {};         // the second party, where there is one
  std::string buffer = {};  // the one that is overrun
};

// `handler` hears of each hazard at once, since the program may not survive it. Until one is set,
// hazards go to standard error.
void on_hazard(std::function<void(const Hazard&)> handler);

// Presents a card as wide as an H100. A program may remember its card, so call this before all
// else.
void present_large_card();

// Seeds the order in which blocks and warps run.
void set_seed(std::uint64_t seed);

// Gives reports a name for the allocation around `start`, and narrows it to `count` elements.
void describe(const void* start, std::size_t count, std::size_t element_size, std::string name);

// Fills a described allocation with `byte`. Reading it unwritten is then only a suspicion.
void fill_with_garbage(void* start, unsigned char byte);

// Reports work that is still waiting in a stream.
void check_idle();

// Reports memory and handles that pile up: those that one place has left alive in two periods
// (see restart). Something made once and kept for later calls is a cache, not a leak.
void check_leaks();

// Takes the widths of each kernel's accesses, and the size of its shared arrays, from nvcc's PTX
// for the same file.
void learn_from_ptx(std::string_view ptx);

// The requests that warps made at one place in the source.
struct AccessSite {
  Trace where;
  std::string buffer;
  bool is_shared = false;
  bool is_store = false;
  std::size_t width = 0;  // bytes for each lane
  std::uint64_t requests = 0;
  std::uint64_t lanes = 0;  // active lanes, over all requests
  std::uint64_t cost = 0;   // 32-byte sectors, or passes over the banks of shared memory
  std::uint64_t ideal = 0;  // the least that the same bytes could have cost
};

struct Launch {
  std::string kernel;
  Trace where;
  std::uint64_t blocks = 0;
  std::uint64_t block_size = 0;
};

struct BufferUse {
  std::uint64_t bytes_written = 0;  // by kernels
};

struct Copies {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  Trace last = {};
};

using Blocks = std::set<std::uint64_t>;  // each block of each launch has its own number

struct Writers {
  Blocks all;
  Blocks plain;  // those that used no atomic
};

// An input is known by its value, so that it is still recognised in a copy.
struct Watchlist {
  std::vector<float> inputs;
  std::vector<const void*> outputs;
};

// What has happened since the latest restart.
struct Activity {
  std::vector<Launch> launches;
  std::map<std::string, std::uint64_t, std::less<>> calls;  // by name of runtime function
  std::map<std::string, BufferUse> buffers;
  Copies to_device;
  Copies to_host;
  std::uint64_t bytes_allocated = 0;
  std::uint64_t bytes_written = 0;       // by kernels, to any memory but shared
  std::uint64_t bytes_read_by_host = 0;  // from pinned or managed memory
  std::uint64_t busy_threads = 0;        // those that touched any memory but shared
  std::uint64_t graph_nodes = 0;
  std::uint64_t global_atomics = 0;
  std::uint64_t shared_atomics = 0;
  Trace global_atomic_at;
  std::uint64_t shuffles = 0;  // counted once for a warp
  std::uint64_t barriers = 0;  // counted once for a block
  std::uint64_t steps = 0;     // accesses of any kind in kernels: a measure of work
  std::vector<AccessSite> sites;
  std::map<float, Blocks> readers;         // of each watched input, in any memory but shared
  std::map<const void*, Writers> writers;  // of each watched output
};

// Starts a new period: counts go back to zero, and a hazard seen before is reported again.
// Counting access sites takes about as long again as the run itself.
void restart(bool count_access_sites = false);

Activity activity();

// Has the next period record which blocks touch these.
void watch(Watchlist list);

// For a watchdog. These two are safe to call in a signal handler.
struct Progress {
  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;
  bool in_kernel = false;
};
Progress progress();
using FixedTrace = std::array<std::uintptr_t, 24>;  // padded with zeros
FixedTrace fixed_trace();

}  // namespace sim
