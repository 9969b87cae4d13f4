// Remembers where each piece of garbage entered a register, and reports it there once it matters.
#pragma once

#include <memory>

#include "common/simulator/checks/undefined.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class GarbageOrigins {
 public:
  struct Origin {
    Problem problem;
    Actor by;  // with no site, the operation as a whole
    int lane = 0;
    Deed deed = Deed::none;
    const Region* region = nullptr;
    Address address = 0;
    std::uint64_t number = 0;  // the bytes that are read there, or the lane that is absent
    Note note = Note::none;
  };

  explicit GarbageOrigins(Reporter& reporter) : reporter_(reporter) {}

  // All 64 bits of the result are garbage.
  Undefined add(const Origin& origin);
  Problem problem_of(const Undefined& value) const { return records_[value.origin].origin.problem; }

  // Reports a suspicion, which is shown only if something then goes wrong. False if the
  // instruction has had one already.
  bool suspect(const Origin& origin);
  // Reports a hazard. A NaN that a kernel has made is followed like garbage, but gets only a note.
  void confirm(const Undefined& value, Consequence consequence, const Trace& where);

 private:
  struct Record {
    Origin origin;
    std::shared_ptr<const Operation> operation;  // keeps the actor's alive
  };
  struct Tally {
    std::uint32_t count = 0;
    std::uint32_t latest = 0;
  };

  Reporter& reporter_;
  std::vector<Record> records_;  // a ring
  std::size_t added_ = 0;
  std::shared_ptr<const Operation> operation_;
  std::map<const Site*, Tally> tallies_;  // within that operation
};

}  // namespace sim
