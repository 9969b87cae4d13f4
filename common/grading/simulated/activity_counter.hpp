// The observer that fills in an Activity.
#pragma once

#include "common/grading/activity.hpp"

namespace grading {

class ActivityCounter : public sim::Observer {
 public:
  // Counts go back to zero. Counting access sites takes about as long again as the run itself.
  void restart(const Watchlist& watched, bool counts_sites);
  Activity activity() const;
  bool has_copied_to_device() const { return activity_.to_device.count > 0; }

  void on_call(std::string_view function) override { ++activity_.calls[std::string(function)]; }
  void on_allocate(const sim::Region& region) override;
  void on_free(const sim::Region& region) override;
  void on_copy_request(const sim::CopyRequest& request) override;
  void on_instantiate(std::size_t graph_nodes) override { activity_.graph_nodes += graph_nodes; }
  void on_enqueue(const sim::Operation& operation) override;
  void on_transfer(const sim::Transfer& transfer) override;
  void on_start(const sim::Operation& operation) override;
  void on_end(const sim::Operation& operation) override;
  void on_block_start(const sim::BlockStart& start) override;
  void on_async_start(const sim::AsyncWork& work) override;
  void on_access(const sim::Access& access) override;
  void on_host_access(const sim::HostAccess& access) override;
  void on_barrier(const sim::Barrier& /*barrier*/) override { ++activity_.barriers; }
  void on_warp_call(const sim::WarpCall& call) override;
  void on_matrix_call(const sim::MatrixCall& call) override;

 private:
  struct ResidentBlock {
    std::uint64_t number = 0;
    std::array<sim::Lanes, sim::max_block_size / sim::warp_size> busy = {};
  };

  void note_readers(const sim::Access& access);
  void note_writers(const sim::Access& access);

  Activity activity_;
  std::optional<sim::Traffic> traffic_;
  std::map<const sim::Region*, std::uint64_t> bytes_written_;  // of every live allocation
  std::vector<ResidentBlock> blocks_;                          // by slot
  std::uint64_t first_operation_ = UINT64_MAX;  // of the call; earlier ones are the test's own
  std::uint64_t blocks_started_ = 0;
  std::uint64_t steps_before_launch_ = 0;
};

}  // namespace grading
