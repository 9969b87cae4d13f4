// Reports threads that fail to meet: at a barrier, in a warp's call, or ever.
#pragma once

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class Convergence : public Observer {
 public:
  explicit Convergence(Reporter& reporter) : reporter_(reporter) {}

  void on_barrier(const Barrier& barrier) override;
  void on_bad_warp_call(const BadWarpCall& call) override;
  void on_deadlock(const Deadlock& deadlock) override;
  void on_narrow_counter(const NarrowCounter& counter) override;

 private:
  Reporter& reporter_;
};

}  // namespace sim
