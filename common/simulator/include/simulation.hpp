// What a program that is linked with the simulator can ask of it, beyond the CUDA runtime API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/progress.hpp"

namespace sim {

class Observer;

// `handler` hears of each hazard at once, since the program may not survive it. Until one is set,
// hazards go to standard error.
void on_hazard(Reporter::Handler handler);

// The observer must last as long as the program uses CUDA.
void add_observer(Observer& observer);

// Present a card as wide as an H100, or one of another architecture than 80. A program may remember
// its card, so call these before all else.
void present_large_card();
void present_architecture(int architecture);

// Seeds the order in which blocks and warps run.
void set_seed(std::uint64_t seed);

// Gives reports a name for the allocation around `start`, and narrows it to `count` elements.
void describe(const void* start, std::size_t count, std::size_t element_size, std::string name);

// Fills a described allocation with `byte`. Reading it unwritten is then only a suspicion.
void fill_with_garbage(void* start, unsigned char byte);

// Starts a new period, in which a hazard seen before is reported again.
void restart();

// Reports work that is still waiting in a stream.
void check_idle();

// Reports memory and handles that pile up: those that one place has left alive in two periods.
// Something made once and kept for later calls is a cache, not a leak.
void check_leaks();

// Ends the program, because of valid CUDA that the simulator cannot run.
[[noreturn]] void exit_unsupported(const std::string& what, const Trace& where = {});

// Calls `on_excess` when Progress::work passes `most`. It must end the program or set a new limit.
void limit_work(std::uint64_t most, void (*on_excess)());

// From now on large allocations are only reserved, and an operation is cut short after about this
// much work. A kernel then runs its first block, its last, and some others. What is reported is
// still true of a whole run: races and garbage are no longer looked for, and once anything has been
// cut short, a kernel is left out if its addresses or branches depend on what it loads. Observers
// that were added earlier are dropped.
void start_sampling(std::uint64_t work_of_operation);

// After start_sampling(): those in shared memory, and those between copies.
void look_for_races_in_sample();
bool is_cut_short();

// Makes a described allocation hold `period` over and over. Its pages are filled as they are used.
void fill_on_demand(void* start, std::span<const std::byte> period);

// The rest are for a watchdog, and are safe to call in a signal handler.

Progress progress();

FixedTrace fixed_trace();

bool is_device_address(const void* pointer);

}  // namespace sim
