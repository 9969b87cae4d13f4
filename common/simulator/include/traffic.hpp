// Counts what warps' loads and stores cost: sectors of global memory, and passes over the banks of
// shared memory.
#pragma once

#include <map>
#include <tuple>

#include "common/simulator/include/observer.hpp"

namespace sim {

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
  bool is_tensor_copy = false;
};

class Traffic : public Observer {
 public:
  void on_access(const Access& access) override;

  std::vector<AccessSite> sites() const;

 private:
  AccessSite& total_for(const Access& access);

  // An unrolled loop has many instructions for one place in the source.
  std::map<std::tuple<Trace, const Region*, bool, std::size_t>, AccessSite> by_place_;
  std::map<std::pair<const Site*, const Region*>, AccessSite*> by_instruction_;
};

}  // namespace sim
