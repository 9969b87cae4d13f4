// Runs something in a copy of the process, which can end at any point and leave nothing behind.
#pragma once

#include <functional>
#include <new>
#include <string>
#include <string_view>

namespace sim {

enum class ChildStatus {
  clean,        // it did what it set out to do, and nothing was wrong
  found,        // it has reported a mistake
  inconclusive  // it proves nothing
};

struct ChildOutcome {
  ChildStatus status;
  std::string reason = {};  // why it is inconclusive; continues "because "
};

inline constexpr const char* reason_when_killed =
    "it was killed, perhaps for using too much memory";

// Only what `body` returns, or gives to end_child(), makes a run clean. One that throws, is killed
// or ends in any other way is inconclusive.
ChildOutcome run_in_child(const std::function<ChildStatus()>& body);

bool is_in_child();

// These two are for the child. The first is safe in a signal handler.
[[noreturn]] void end_child(ChildStatus status, std::string_view reason = {});
// Keeps it from the program's output, and from the program's handlers of signals.
void detach_child();

// Zeros that a process shares with the children that it starts later. They are never freed.
void* share_with_children(std::size_t bytes);

// The one T in which a child leaves its results, made afresh. Call this before starting the child.
template <typename T>
T& fresh_record() {
  static void* const memory = share_with_children(sizeof(T));
  return *new (memory) T;
}

}  // namespace sim
