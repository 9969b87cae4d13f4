// Checks on what the simulator counted. Each leaves room for a ragged edge or a stray access.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "common/grading/activity.hpp"
#include "common/topics/topics.hpp"

namespace grading {

// How often the student's code called a runtime function.
std::uint64_t calls_to(const Activity& activity, const std::string& function);

// Whether two calls asked the same of the card, apart from kernels of a few instructions that write
// only to `output`. False if that is not known.
bool is_same_work(const Activity& first, const Activity& second, const std::string& output);

// The launch with the most threads. Fails if there was none.
const Launch& main_launch(const Activity& activity);

// `text` has one {} for the value, as in "each element is read {:.3g} times".
void expect_at_most(double value, double most, const std::string& topic,
                    fmt::format_string<double&> text, const sim::Trace& where = {});

void expect_one_launch(const Activity& activity, const std::string& topic = topic::launch_shape);

// Some launch has more than one block.
void expect_several_blocks(const Activity& activity, const std::string& topic);

void expect_block_size(const Activity& activity, std::size_t block_size);

// At least `count` threads are launched, and the work is not left to a few of them.
void expect_threads(const Activity& activity, std::uint64_t count);

// Warps touch `buffer` in at most half as many sectors again as they need.
void expect_coalesced(const Activity& activity, const std::string& buffer);

// Nine tenths of the bytes of `buffer` move 16 at a time.
void expect_wide_accesses(const Activity& activity, const std::string& buffer);

// Shared memory takes at most a quarter more passes than it needs, at every place that matters.
void expect_no_bank_conflicts(const Activity& activity);

// The tensor cores compute at least three quarters of the `needed` multiply-adds.
void expect_tensor_cores(const Activity& activity, double needed);

// The bytes that kernels loaded from, or stored to, shared memory.
std::uint64_t shared_bytes(const Activity& activity, bool stored);

// The bytes that kernels loaded from `buffer`, not counting what nvcc would keep in a register.
std::uint64_t loaded_bytes(const Activity& activity, const std::string& buffer);

// How many times kernels load or store each of the `bytes` of `buffer`, on average. A copy or a
// memset counts as a store.
double times_loaded(const Activity& activity, const std::string& buffer, std::size_t bytes);
double times_stored(const Activity& activity, const std::string& buffer, std::size_t bytes);

// Tells the student what the call cost, to show what to improve next.
void note_cost(const Activity& activity);

}  // namespace grading
