// For a machine that forbids bubblewrap but gives us root, as Gradescope's do: one run of
// somebody's code, as a user that has never been used before and that owns nothing but a copy of
// the answers.
#pragma once

#include "common/course/classroom/intake/names.hpp"

namespace classes {

class UnprivilegedUser {
 public:
  explicit UnprivilegedUser(const Path& answers);
  UnprivilegedUser(const UnprivilegedUser&) = delete;
  UnprivilegedUser& operator=(const UnprivilegedUser&) = delete;
  ~UnprivilegedUser();  // ends whatever the run has left behind, so there may be only one at a time

  // Holds the copy, under the name of the original.
  const Path& home() const { return home_.path(); }

  // Goes before a command. `environment` holds NAME=VALUE for each variable that it may have.
  Command prefix(const Command& environment, int most_processes) const;

 private:
  sys::ScratchFolder home_;
  unsigned user_;
};

}  // namespace classes
