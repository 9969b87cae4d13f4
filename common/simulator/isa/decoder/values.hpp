// What can be told of a function's values without running it.
#pragma once

#include <functional>

#include "common/simulator/isa/decoder/flow.hpp"

namespace sim {

// Whether it brings a value from memory, other than a parameter.
bool is_load(const ptx::Statement& statement);

// For each register: whether it may come from one of the statements, which are given by number.
std::vector<bool> computed_from(const ptx::Function& function,
                                const std::function<bool(std::size_t)>& is_source);

// False only if no address and no branch can depend on a value that is loaded.
bool is_data_dependent(const ptx::Function& function);

// The numbers that it compares with.
std::vector<std::uint64_t> compared_constants(const ptx::Function& function);

// For each register: whether it may hold a variable that was never set.
std::vector<bool> may_be_unset(const ptx::Function& function);

// A setp that alone decides whether its loop goes on, by comparing a widened 32-bit value with a
// 64-bit one that the loop does not change.
struct NarrowComparison {
  std::size_t bound = 0;  // which operand
  bool goes_on_if = true;
};

// By statement.
std::map<std::size_t, NarrowComparison> narrow_comparisons(const ptx::Function& function,
                                                           const Flow& flow);

}  // namespace sim
