// Looks for sizes, shapes and alignments at which an answer does something new.
//
// Each candidate is run as a Sample, which costs a few milliseconds at any size. The candidates are
// powers of two, the constants that the code compares with, and their neighbours. One that runs new
// code, or launches a new shape of grid, has found a path. That path is then sampled in a graph and
// at each misalignment, and is run whole if it is small enough. New code is also sampled at a
// ragged size, and with each side as long as it can be. Where two candidates launch different
// kernels, the threshold between them is found by bisection. The budgets count work, not time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "common/grading/values.hpp"
#include "common/simulator/include/start_order.hpp"

namespace grading {

using sim::StartOrder;

// All that tells one case of a problem from another.
struct Shape {
  std::vector<std::size_t> sides;
  std::vector<std::size_t> offsets = {};  // of each array, in elements; empty if all are aligned
  Pattern pattern = Pattern::ordinary;
  StartOrder order = StartOrder::shuffled;

  std::size_t offset(std::size_t array) const { return offsets.empty() ? 0 : offsets.at(array); }
  auto operator<=>(const Shape&) const = default;
};

struct Side {
  std::size_t least;
  std::size_t most;
  std::vector<std::size_t> typical = {};  // its values while another side varies
  bool may_be_empty = false;              // though `least` is not 0
};

struct Search {
  std::vector<Side> sides = {};
  std::size_t most_elements = SIZE_MAX;  // the product of the sides
  std::vector<std::vector<std::size_t>> misalignments = {};
  bool is_capturable = false;

  // The work of a right answer, where adding two vectors of n costs n. By default the first side.
  std::function<double(const Shape&)> cost = [](const Shape& shape) { return shape.sides[0]; };
  std::function<void(const Shape&)> sample = {};
  std::function<void(const Shape&)> whole = {};  // with a Trial, and every check that there is

  // Sampled with enough work to be whole, if the answer is of the usual speed.
  std::vector<Shape> large = {};
  // Always sampled. A GPU runs these, where it has the memory, and nothing else.
  std::vector<Shape> limits = {};
  std::uint64_t effort = 1;  // how many times the usual work a limit gets, if one block needs more
  // The answer counts values, so it is run on equal ones until each block has seen 2^16 of them.
  bool counts = false;
};

void search(const Search& plan);

}  // namespace grading
