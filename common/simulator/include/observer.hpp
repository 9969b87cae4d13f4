// What the engine and the runtime tell their observers. Neither knows who listens.
#pragma once

#include <vector_types.h>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/lanes.hpp"

namespace sim {

inline std::uint64_t volume(dim3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }
// The index of a block or a thread, from its number.
uint3 unflatten(std::uint64_t number, dim3 shape);

// For each stream, by its number, a count of operations.
using VectorClock = std::map<std::size_t, std::uint64_t>;

// A kernel, a copy or another piece of work in a stream.
struct Operation {
  enum class Kind { other, copy, random_numbers };

  std::uint64_t id = 0;
  std::string name = {};  // such as "kernel add" or "cudaMemcpy"
  Trace origin = {};
  std::size_t stream = 0;
  VectorClock waits_for = {};  // itself included
  std::string kernel = {};     // if it is one
  dim3 grid = {};
  dim3 block = {};
  std::vector<std::byte> arguments = {};
  Address target = 0;              // where a copy or a fill starts to write
  std::uint64_t graph_launch = 0;  // the same for the nodes of one launch of a graph
  Kind kind = Kind::other;
  dim3 cluster = {};             // in blocks
  bool may_start_early = false;  // before the end of the kernel before it in its stream

  Participant whole(Deed deed = Deed::none) const { return {deed, name}; }
  // One of its threads, if it is a kernel.
  Participant who(std::uint64_t block_number, int thread, Deed deed = Deed::none) const;
};

// An instruction, and the calls that led to it.
struct Site {
  std::uint32_t id = 0;  // counts from 1
  Trace trace = {};
};

bool is_in_cooperative_groups(const Site* site);

// A warp, at a site.
struct Actor {
  const Operation* operation = nullptr;
  std::size_t slot = 0;     // small, and different for each of the resident blocks
  std::uint64_t block = 0;  // its number in the grid
  int warp = 0;
  const Site* site = nullptr;
  int sole_lane = -1;  // if one thread has started all the work, as in a bulk copy

  int thread(int lane) const { return warp * warp_size + (sole_lane < 0 ? lane : sole_lane); }
  Participant who(int lane, Deed deed = Deed::none) const {
    return operation->who(block, thread(lane), deed);
  }
  // The site, and then the launch.
  Trace trace() const;
};

struct BlockStart {
  std::size_t slot = 0;
  std::uint64_t block = 0;
  std::size_t shared_bytes = 0;  // the positions that its shared memory has
  std::size_t first_zero = 0;    // these start as zeros, and the rest as garbage
  std::size_t zeros = 0;
  int rank = 0;  // a cluster's blocks start in this order, in neighbouring slots
  bool uses_async_proxy = false;
};

// Its last thread is exiting.
struct BlockEnd {
  std::size_t slot = 0;
};

// A bulk copy or a wgmma. It goes on while its thread does, and reaches memory through the async
// proxy. Its accesses are made as it starts.
struct AsyncWork {
  enum class Kind { bulk_load, bulk_store, product };  // a load ends at an mbarrier

  std::uint64_t id = 0;  // one more than that of the last to start
  Kind kind = Kind::bulk_load;
  Actor by = {};
  int swizzle = 0;         // the bytes in a row of the pattern, 16 for none, or 0 for a plain copy
  Address barrier = 0;     // of a load
  int into_pattern = 0;    // the bytes by which a product's swizzled tile is misaligned
  bool is_repeat = false;  // a multicast is one load for each block, and this is not the first
};

// Work has finished with shared memory. Either the lanes have waited for it, or, if there are none,
// its barrier in the actor's block has counted it.
struct AsyncEnd {
  const AsyncWork& work;
  Actor by;
  Lanes lanes = 0;
};

// The threads for which an atomic is indivisible, or a fence keeps its order.
enum class Scope : std::uint8_t { block, device };

// What an instruction does to memory.
struct AccessKind {
  enum class Strength : std::uint8_t { weak, is_volatile, atomic };
  enum class Update : std::uint8_t { none, count, combine, exchange, compare_and_swap };

  bool reads = false;
  bool writes = false;
  Strength strength = Strength::weak;
  Scope scope = Scope::device;
  Update update = Update::none;
  bool acquires = false;
  bool releases = false;
  bool bypasses_l1 = false;
  bool is_polled = false;             // the value decides whether a loop goes on
  bool may_end_loop = false;          // the same, for a plain load, which is no poll
  bool is_non_coherent = false;       // through the cache for read-only data, as with __ldg
  bool is_only_copied = false;        // the value is stored, and not used
  bool feeds_async_copy = false;      // the start of an asynchronous copy, at its source
  bool issues_async_copy = false;     // the same, at its target
  bool completes_async_copy = false;  // the end of that copy
  bool is_fragment = false;           // part of a tile that a warp loads or stores
  bool is_of_mbarrier = false;
  bool rounds = false;  // an atomic sum of floating-point numbers

  Deed deed() const { return !writes ? Deed::reads : reads ? Deed::updates : Deed::writes; }
};

// Lanes of a warp have made an access within one region, which is not local.
struct Access {
  enum class Pattern { scattered, uniform, contiguous };  // contiguous lanes are neighbours too

  Actor by;
  AccessKind kind;
  const Region* region = nullptr;
  Lanes lanes = 0;
  Lanes changed = 0;  // those whose write left something other than what was there
  std::uint32_t width = 0;
  Pattern pattern = Pattern::scattered;
  const Address* addresses = nullptr;  // by lane
  const std::byte* memory = nullptr;   // the region's position 0
  const AsyncWork* work = nullptr;     // that makes it. The lanes then only number its pieces.
  int hops = 0;                        // to the block of the cluster whose shared memory it is

  std::size_t home() const { return by.slot + hops; }
  std::size_t position(int lane) const { return region->position(addresses[lane]); }
  // Those of the active lanes, in ascending order. They are kept in `room`.
  std::span<const Address> sorted_addresses(PerLane<Address>& room) const;
};

// An atomic is about to change pinned or managed memory.
struct ComingUpdate {
  const Region* region = nullptr;
  Address address = 0;
  std::size_t bytes = 0;
};

// The bytes of asynchronous copies have arrived in a block's shared memory.
struct CopyLanding {
  std::size_t slot = 0;
  const Region* region = nullptr;
  Lanes lanes = 0;
  std::uint32_t width = 0;
  const Address* targets = nullptr;  // by lane
};

// A kernel's printf takes a value from the thread's stack.
struct PrintedValue {
  Actor by;
  int lane = 0;
  Address address = 0;
  std::size_t bytes = 0;
};

// One lane's access has not been made. After one that is outside a live region but near it, the
// kernel goes on: a load gets poison. Any other ends the kernel.
struct StrayAccess {
  enum class Fault { outside, misaligned, read_only };

  Actor by;
  int lane = 0;
  AccessKind kind;
  Fault fault = Fault::outside;
  const Region* region = nullptr;  // the nearest, if any is near
  Address address = 0;
  std::uint32_t width = 0;
};

// A copy or a fill has touched a range, as the present operation.
struct Transfer {
  const Operation* operation = nullptr;
  const Region* region = nullptr;
  Address start = 0;
  std::size_t bytes = 0;
  bool writes = false;
};

// Host code is about to touch an address in or near a region.
struct HostAccess {
  const Site* site = nullptr;
  const Region* region = nullptr;
  Address address = 0;
  std::size_t bytes = 0;
  bool writes = false;
};

// Host code has made a compare-and-swap. Its other atomics are not watched.
struct HostSwap {
  Address address = 0;
};

// A range is to count as never written.
struct Garbage {
  const Region* region = nullptr;
  Address start = 0;
  std::size_t bytes = 0;
};

struct Fence {
  enum class Kind {
    memory,
    async_proxy,
    earlier_grid  // griddepcontrol.wait
  };

  Actor by;
  Lanes lanes = 0;
  Scope scope = Scope::device;
  Kind kind = Kind::memory;
};

// Lanes that wait at one place.
struct Waiter {
  enum class Reason { barrier, warp_call, memory, registers, warpgroup };

  Actor by;
  Lanes lanes = 0;
  Reason reason = Reason::barrier;
  std::optional<Participant::Mbarrier> mbarrier = {};  // that it polls
  std::optional<Participant::CountedBarrier> counted_barrier = {};
};

// Every thread that the block has left has come to a barrier.
struct Barrier {
  std::span<const Waiter> waiters;
  bool is_aligned = true;  // they must all be at the same one, as with __syncthreads()
  // A thread that has run to the end of the kernel, as opposed to returning early.
  std::optional<int> skipped_by = {};
};

// Lanes use a barrier for part of a block or for a cluster, or an mbarrier.
struct NamedBarrier {
  static constexpr Address of_cluster = 24;

  enum class Step {
    arrive,
    complete_phase,
    pass
  };  // those who pass come after that phase's arrivals

  Actor by;
  Lanes lanes = 0;
  Address barrier = 0;
  Step step = Step::arrive;
  int hops = 0;             // to the block that has the barrier
  bool is_relaxed = false;  // the arrival orders only what a fence before it has

  std::size_t home() const { return by.slot + hops; }
};

// Lanes have met in __syncwarp, a shuffle, a vote or the like.
struct WarpCall {
  enum class Kind : std::uint8_t { sync, shuffle, vote, match, reduce, matrix };

  Actor by;
  Lanes lanes = 0;
  Kind kind = Kind::sync;
  bool is_whole_warp = true;  // all the lanes that have not exited
};

// A lane has made such a call wrongly. It goes on, so that the answer can be judged too.
struct BadWarpCall {
  enum class Fault { not_in_own_mask, partner_never_comes, partner_goes_round, source_is_absent };

  Actor by;
  int lane = 0;
  Fault fault = Fault::not_in_own_mask;
  Lanes mask = 0;
  int other_lane = 0;
  const Site* other_site = nullptr;  // the call that the other lane has made in its place
};

// A warp is about to load, store or multiply fragments for the tensor cores.
struct MatrixCall {
  // Where a wmma load or store finds its matrix. A line is a row or a column: whichever is
  // contiguous.
  struct Placement {
    Lanes lanes = 0;
    const Address* starts = nullptr;         // by lane
    const std::uint32_t* strides = nullptr;  // by lane, in elements
    int element_bits = 0;
    int line_length = 0;
    const Region* region = nullptr;  // of the first lane's start, if it has one
  };

  Actor by;
  Lanes alive = 0;
  std::uint64_t multiply_adds = 0;
  std::optional<Placement> placement = {};
  bool is_of_warpgroup = false;
};

// Nothing can make progress. The kernel ends.
struct Deadlock {
  std::span<const Waiter> waiters;
  std::uint64_t blocks_not_started = 0;
  bool is_endless_loop = false;  // those who loop are not polling
};

// A loop can end only when a 32-bit counter reaches a bound that needs more bits. The kernel ends.
struct NarrowCounter {
  Actor by;
  int lane = 0;
  std::uint64_t bound = 0;
};

// Arithmetic on a local variable that was never set. Only code built with -G tells of this.
struct UnsetValue {
  Actor by;
  Lanes lanes = 0;
  int reg = 0;  // its number in the function
  int bits = 0;
};

// A kernel's printf has a conversion that a card does not know, such as %zu.
struct BadFormat {
  Actor by;
  int lane = 0;
  std::string conversion;
};

// An instruction has been given something that PTX does not allow.
struct Misuse {
  Actor by;
  int lane = 0;
  Problem problem = Problem::trap;
  std::array<std::uint64_t, 3> numbers = {};
  const Region* region = nullptr;
  Address address = 0;
  const Site* other_site = nullptr;
};

// The kernel ends.
struct Trap {
  Actor by;
  int lane = 0;
  Problem cause = Problem::trap;
  std::string condition = {};  // of an assertion
};

// The host has asked for a copy between itself and the device.
struct CopyRequest {
  bool to_device = false;
  std::size_t bytes = 0;
  const Trace* origin = nullptr;
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void on_call(std::string_view /*runtime_function*/) {}
  virtual void on_allocate(const Region&) {}
  virtual void on_copy_request(const CopyRequest&) {}
  virtual void on_instantiate(std::size_t /*graph_nodes*/) {}

  // Operations run one at a time, some while after they are enqueued.
  virtual void on_enqueue(const Operation&) {}
  virtual void on_start(const Operation&) {}
  virtual void on_end(const Operation&) {}
  virtual void on_block_start(const BlockStart&) {}
  virtual void on_block_end(const BlockEnd&) {}
  virtual void on_async_start(const AsyncWork&) {}
  virtual void on_async_end(const AsyncEnd&) {}

  virtual void on_access(const Access&) {}
  virtual void on_coming_update(const ComingUpdate&) {}
  virtual void on_copy_landing(const CopyLanding&) {}
  virtual void on_printed_value(const PrintedValue&) {}
  virtual void on_stray_access(const StrayAccess&) {}
  virtual void on_transfer(const Transfer&) {}
  virtual void on_host_access(const HostAccess&) {}
  virtual void on_host_swap(const HostSwap&) {}
  virtual void on_garbage(const Garbage&) {}
  virtual void on_free(const Region&) {}

  virtual void on_fence(const Fence&) {}
  virtual void on_barrier(const Barrier&) {}
  virtual void on_named_barrier(const NamedBarrier&) {}
  virtual void on_warp_call(const WarpCall&) {}
  virtual void on_bad_warp_call(const BadWarpCall&) {}
  virtual void on_matrix_call(const MatrixCall&) {}
  virtual void on_deadlock(const Deadlock&) {}
  virtual void on_narrow_counter(const NarrowCounter&) {}
  virtual void on_unset_value(const UnsetValue&) {}
  virtual void on_bad_format(const BadFormat&) {}
  virtual void on_misuse(const Misuse&) {}
  virtual void on_trap(const Trap&) {}
};

class Observers {
 public:
  void add(Observer& observer) { all_.push_back(&observer); }

  // tell<&Observer::on_fence>(fence)
  template <auto listen, typename Event>
  void tell(const Event& event) const {
    for (Observer* observer : all_) (observer->*listen)(event);
  }

 private:
  std::vector<Observer*> all_;
};

}  // namespace sim
