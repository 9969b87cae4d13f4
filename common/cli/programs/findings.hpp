// Puts into words what the simulator found while a program ran.
#pragma once

#include "common/course/judge/catalog.hpp"
#include "common/course/judge/result.hpp"
#include "common/simulator/include/event_file.hpp"

namespace tool {

struct Finding {
  enum class Kind { hazard, not_checked, note, possible_cause, crash, stop };

  Kind kind;
  Check check;
  std::uint64_t count = 0;

  std::string heading() const;
  std::string text() const;
  // Of the same mistake, at the same place.
  bool is_like(const Finding& other) const;
  bool is_serious() const { return kind == Kind::hazard || kind == Kind::not_checked; }
};

struct Findings {
  std::vector<Finding> all = {};

  bool has(Finding::Kind kind) const;
  std::string text() const;  // for standard error
  int exit_status(int of_program) const;
};

Findings read_findings(const Catalog& catalog, const Path& executable,
                       const std::vector<sim::Event>& events, int exit_status);

// The other events say why the program has not come to its result.
bool is_from_check(const sim::Event& event);

}  // namespace tool
