// What the program has created and not yet destroyed.
#pragma once

#include <map>
#include <string>

#include "common/simulator/interface/objects.hpp"

namespace sim {

class Resources {
 public:
  struct Resource {
    ObjectKind kind;
    std::string what;  // such as "an event"
    Trace origin;
    std::uint64_t period;
    bool is_lent = false;  // by a test, and so no leak of the program's
  };

  void* acquire(ObjectKind kind, void* handle);  // returns the handle
  void acquire(const Region& memory);
  // Returns false if the handle is not alive.
  bool relinquish(const void* handle) { return alive_.erase(handle) != 0; }
  void mark_as_lent(const void* handle);
  bool is_alive(const void* handle) const { return alive_.contains(handle); }
  bool is_alive(ObjectKind kind, const void* handle) const;
  const std::map<const void*, Resource>& all() const { return alive_; }
  // Refuses the present call unless the handle is alive.
  void require(ObjectKind kind, const void* handle) const;

  void start_period() { ++period_; }
  // These return null if there is no such thing.
  const Resource* from_earlier_period() const;
  const Resource* piling_up() const;

 private:
  std::map<const void*, Resource> alive_;
  std::uint64_t period_ = 0;
};

}  // namespace sim
