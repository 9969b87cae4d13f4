// What may not happen while an asynchronous copy is in flight.
#pragma once

#include "common/simulator/engine/context.hpp"

namespace sim {

// Reports a write to what a copy of the same block may still be reading. One by another block is an
// ordinary race.
class CopySources : public Observer {
 public:
  CopySources(const Context& context, Reporter& reporter)
      : context_(context), reporter_(reporter) {}

  void on_start(const Operation& /*operation*/) override { sources_.clear(); }
  void on_access(const Access& access) override;

 private:
  const Context& context_;
  Reporter& reporter_;
  std::vector<const Region*> sources_;  // of the present kernel's copies
};

// The lane has read the target of a copy in flight. If the lane has not waited for its own copies
// of that batch either, then no barrier would help, and the race that follows is blamed on the
// wait.
void blame_wait(Warp& warp, const Access& access, int lane, Reporter& reporter);

// Why the copy to what the lane reads has not landed.
Note note_on_early_read(Warp& warp, const Access& access, int lane);

}  // namespace sim
