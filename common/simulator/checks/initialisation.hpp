// Reports reads of memory that nothing has written.
//
// A read counts as initialised if any of its bytes is, since a wide load may take in a struct's
// padding. What is only copied gets the same benefit from the 16 bytes around it.
#pragma once

#include "common/simulator/engine/memory/byte_set.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class Initialisation : public Observer {
 public:
  explicit Initialisation(Reporter& reporter) : reporter_(reporter) {}

  void on_enqueue(const Operation& operation) override;
  void on_start(const Operation& operation) override;
  void on_block_start(const BlockStart& start) override;
  void on_access(const Access& access) override;
  void on_barrier(const Barrier& /*barrier*/) override { has_passed_barrier_ = true; }
  void on_transfer(const Transfer& transfer) override;
  void on_unset_value(const UnsetValue& use) override;
  void on_garbage(const Garbage& garbage) override;
  void on_free(const Region& region) override;

 private:
  ByteSet& written_in(const Region& region);
  void start_copy(const Access& access);
  void check_read(const Access& access, const ByteSet& written);
  void report(const Access& access, int lane);
  // A copy or a fill of the region that was enqueued before the reader, and has not run.
  const Operation* overtaken_writer(const Region& region, const Operation& reader) const;
  void suspect_split_element(const Transfer& transfer);

  Reporter& reporter_;
  std::vector<ByteSet> by_region_;
  std::vector<ByteSet> by_slot_;
  std::vector<ByteSet> copy_targets_;                   // by slot
  std::map<std::uint64_t, Operation> waiting_writers_;  // by id
  std::size_t shared_bytes_ = 0;
  bool has_passed_barrier_ = false;  // these two are of the present kernel
  bool has_used_shared_ = false;
};

}  // namespace sim
