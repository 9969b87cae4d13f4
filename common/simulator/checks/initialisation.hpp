// Follows garbage through memory, as Valgrind's memcheck does.
//
// To read what nothing has written is only a suspicion, since the value may be thrown away: it may
// be a struct's padding, or the end of a wide load. The bits are marked as undefined, and the marks
// go wherever the bits go: through registers, stores, atomics and copies. It becomes a hazard when
// they decide a branch or an address, or reach the host.
#pragma once

#include "common/simulator/checks/garbage_origins.hpp"
#include "common/simulator/checks/written_bytes.hpp"

namespace sim {

class Warp;

// The side of the running warp's registers.
class GarbageCarrier {
 public:
  GarbageCarrier() = default;
  GarbageCarrier(const GarbageCarrier&) = delete;
  GarbageCarrier& operator=(const GarbageCarrier&) = delete;
  virtual ~GarbageCarrier() = default;

  virtual Warp& warp() const = 0;
  virtual bool may_hold_garbage() const = 0;
  // Each is of the `access.width` bytes of one lane.
  virtual void load(const Access& access, int lane, std::span<const UndefinedByte> bytes) = 0;
  virtual void store(const Access& access, int lane, std::span<UndefinedByte> bytes) = 0;
};

class Initialisation : public Observer {
 public:
  static constexpr std::size_t widest_access = 32;

  explicit Initialisation(Reporter& reporter) : origins(reporter), reporter_(reporter) {}

  void on_enqueue(const Operation& operation) override;
  void on_start(const Operation& operation) override;
  void on_end(const Operation& /*operation*/) override { unfinished_ -= unfinished_ > 0 ? 1 : 0; }
  void on_block_start(const BlockStart& start) override;
  void on_access(const Access& access) override;
  void on_coming_update(const ComingUpdate& update) override;
  void on_copy_landing(const CopyLanding& landing) override;
  void on_garbage(const Garbage& garbage) override;
  void on_free(const Region& region) override;

  // These two are in initialisation_on_host.cpp.
  void on_transfer(const Transfer& transfer) override;
  void on_host_access(const HostAccess& access) override;

  GarbageOrigins origins;
  GarbageCarrier* registers = nullptr;

 private:
  using Bytes = std::array<UndefinedByte, widest_access>;

  struct Allocation {
    WrittenBytes bytes;
    Undefined unread = {};  // garbage that a kernel has computed, since anything last read here
  };
  struct SharedMemory {
    WrittenBytes bytes;
    ByteSet copy_targets = {};      // of the asynchronous copies that have not landed
    UndefinedMemory arriving = {};  // the garbage that those have read
  };

  Allocation& allocation_of(const Region& region);
  bool starts_and_stays_defined(const Region& region) const;
  Lanes read(const Access& access, WrittenBytes& memory);
  void write(const Access& access, WrittenBytes& memory, Lanes garbage_read);
  void start_copy(const Access& access);
  GarbageOrigins::Origin origin_of(const Access& access, int lane, std::size_t offset);
  // Reports a copy or a fill of the region that was enqueued before the reader, and has not run.
  bool overtakes_writer(const Access& access, int lane);

  void suspect_split_element(const Transfer& transfer);
  void copy_within_device(const Transfer& transfer, const WrittenBytes& memory);
  // Reports any garbage that a kernel or a copy has stored in the range, unless it may be padding.
  bool check_result(const Region& region, std::size_t start, std::size_t bytes);

  Reporter& reporter_;
  std::vector<Allocation> by_region_;
  std::vector<SharedMemory> by_slot_;
  std::size_t shared_bytes_ = 0;
  PerLane<Bytes> loaded_ = {};      // by the latest access that has read garbage
  Lanes copying_garbage_ = 0;       // in the asynchronous copy that is starting
  PerLane<Bytes> copied_ = {};      // by those lanes
  UndefinedMemory in_transit_;      // from the read of a copy within the device to its write
  std::size_t unfinished_ = 0;      // operations
  bool has_given_results_ = false;  // to the host
  std::map<std::uint64_t, Operation> waiting_writers_;  // by id
};

}  // namespace sim
