// A function's basic blocks, in an order that lets a warp's lanes find each other again.
//
// Each block comes after all that lead to it, but for the branches that go round a loop, and a
// loop's blocks stay together. So lanes that are further on in the code are waiting for those
// behind them. A loop that can go round from several places gets one latch at its end, where they
// all meet.
#pragma once

#include <set>

#include "common/simulator/ptx/syntax.hpp"

namespace sim {

struct BasicBlock {
  std::size_t first = 0;  // statement
  std::size_t end = 0;
  std::vector<std::size_t> successors = {};
  bool falls_through = false;  // to the next in the text
  bool may_leave_loop = false;
};

struct Flow {
  struct Place {
    std::size_t block;
    bool is_latch = false;  // of the loop that starts with that block
  };

  explicit Flow(const ptx::Function& function);

  std::vector<BasicBlock> blocks;     // as in the text; the last is empty, and stands for the end
  std::vector<std::size_t> block_of;  // each statement, and the end
  std::vector<std::set<std::size_t>> loops;  // the blocks of each
  std::vector<Place> order;                  // without the blocks that nothing leads to
};

}  // namespace sim
