// Runs another program under limits on time, memory and output.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <stop_token>
#include <string>
#include <vector>

#include "common/support/files.hpp"

namespace sys {

using Command = std::vector<std::string>;

// The command with more arguments after it.
Command operator+(Command command, const Command& more);

inline constexpr std::size_t unlimited = SIZE_MAX;

struct Limits {
  std::chrono::seconds time{120};
  std::size_t memory_bytes = std::size_t{4} << 30;  // resident, with all that it starts
  std::size_t output_bytes = std::size_t{4} << 20;
};

enum class Ending { exited, signalled, out_of_time, out_of_memory, too_much_output };

struct Outcome {
  Ending ending = Ending::exited;
  int code = 0;        // the exit status or the signal
  std::string output;  // standard output and standard error together

  bool succeeded() const { return ending == Ending::exited && code == 0; }
};

// Runs `command` in `folder`, with no input and in the C locale. Before returning, it ends all that
// the command started and removes its temporary files. Throws if the program cannot be started.
// A request to stop kills it.
Outcome run(const Command& command, const Path& folder = ".", const Limits& limits = {},
            const std::stop_token& stop = {});

// From now on, threads take turns at run(). This saves memory on a small machine.
void run_one_at_a_time();

// The output of a command that must succeed. Throws, with that output, if it does not.
std::string output_of(const Command& command, const Path& folder = ".");

// Runs `command` on this process's own terminal, with no limits, and returns its exit status.
// A signal to stop this process is passed on to it, unless it is a debugger.
int run_attached(const Command& command, const Path& folder = ".", bool passes_on_signals = true);

// The program of this name on PATH, or an empty path.
Path find_program(const std::string& name);

// After stop_on_interrupt(), Ctrl-C and its kin make run() and throw_if_interrupted() throw this,
// so that destructors get to clean up.
struct Interrupted : std::exception {};
void stop_on_interrupt();
void throw_if_interrupted();
void forget_interrupt();

}  // namespace sys
