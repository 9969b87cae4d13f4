// Reports accesses to memory that is not the program's to touch, and kernels that trap.
#pragma once

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class Bounds : public Observer {
 public:
  explicit Bounds(Reporter& reporter) : reporter_(reporter) {}

  void on_stray_access(const StrayAccess& access) override;
  void on_host_access(const HostAccess& access) override;
  void on_transfer(const Transfer& transfer) override;
  void on_bad_format(const BadFormat& format) override;
  void on_misuse(const Misuse& misuse) override;
  void on_trap(const Trap& trap) override;

 private:
  Reporter& reporter_;
};

}  // namespace sim
