// The runner: the process that holds a student's code. It has no device, no tests and no seed. All
// that it can do is ask the judge to make CUDA calls.
#pragma once

#include "common/course/runner/functions.hpp"
#include "common/course/runner/protocol.hpp"

namespace runner {

// Loads the answer, and serves the judge until that ends.
[[noreturn]] void run(const char* answer, bool must_confine);

// connection.cpp

Bank& own_bank();
void use_bank(std::size_t number);
// Sends `reply`, and then serves the judge for ever on that channel.
[[noreturn]] void serve(std::size_t channel, const Message* reply = nullptr);
// As ask_judge(), for a request that was made somewhere else.
Message ask_judge_from(const Calls& calls, const Message& request);
// Sends it as it is.
Message exchange(const Message& request);
Message with_state(Kind kind, const Calls& calls);
inline constinit thread_local bool is_in_host_function = false;

// requests.cpp

void handle(Message& request, const std::function<void(const Message&)>& send);

// confinement.cpp

// Loads the library with no way left to open a file, start a program or use the network.
void load_confined(const char* library, bool must_confine);

// endings.cpp

void watch_for_endings();
void note_progress();
// Empty on a GPU, where it would only add to the time. Safe in a signal handler.
Calls calls_here();
std::uint32_t offset_in_answer(const void* code);  // 0 if it is elsewhere

// coverage.cpp

void count_host_code(bool counts);
void add_coverage(HostState state, Message& message);

// hooks.cpp

void send_host_accesses();
void watch_registered(Range memory);
void update_filter();

}  // namespace runner
