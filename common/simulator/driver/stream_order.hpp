// Memory from cudaMallocAsync or from a graph's node exists only between two operations: its
// allocation and its release. This checks that each use comes after the one and before the other.
#pragma once

#include <set>

#include "common/simulator/driver/queue.hpp"

namespace sim {

class StreamOrder : public Observer {
 public:
  StreamOrder(const Queue& queue, Reporter& reporter) : queue_(queue), reporter_(reporter) {}

  // The operation is the one that is running. cudaFree has none.
  void begin_life(const Region& region, const Operation& allocation);
  void end_life(const Region& region, const Operation* release);

  void on_access(const Access& access) override { use(*access.region, access.by.operation); }
  void on_transfer(const Transfer& transfer) override { use(*transfer.region, transfer.operation); }

 private:
  // An operation that has run.
  struct Past {
    std::uint64_t id = 0;
    std::size_t stream = 0;
    std::uint64_t place_in_stream = 0;
    std::uint64_t enqueued_by_then = 0;
    std::string name = {};
    Trace origin = {};

    bool is_before(const Operation& later) const;
  };

  struct Life {
    std::optional<Past> allocation;
    std::map<std::size_t, Past> latest_uses;  // by stream
  };

  Past past_of(const Operation& operation) const;
  void use(const Region& region, const Operation* user);

  const Queue& queue_;
  Reporter& reporter_;
  std::map<std::size_t, Life> lives_;  // by region
  std::set<std::size_t> ended_;
};

}  // namespace sim
