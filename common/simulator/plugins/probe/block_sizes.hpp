// How much work each block of a launch has, judged from those that have run.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "common/simulator/include/observer.hpp"

namespace profile {

struct SizedBlock {
  std::uint64_t number;
  double size;
};

class BlockSizes {
 public:
  // The first two of `known` are the ends of the launch. They are often special, so they stand only
  // for themselves. Unless the rest are spread over the grid, they can show no trend.
  BlockSizes(dim3 shape, const std::vector<SizedBlock>& known, bool is_spread);

  double operator[](std::uint64_t number) const;
  double mean() const { return mean_; }
  // The standard error of the total, as a share of it.
  double error() const { return error_; }

 private:
  enum class Guess {
    in_turn,  // the sizes that were seen, one after another
    nearest,  // in the order of the launch
    linear    // in the block's index, as in a triangular loop
  };

  double fit_line();  // returns the variance that is left
  double on_line(std::uint64_t number) const;

  dim3 shape_;
  std::map<std::uint64_t, double> known_;
  std::vector<SizedBlock> typical_;
  Guess guess_ = Guess::in_turn;
  std::array<double, 3> centre_ = {};
  std::array<double, 3> slope_ = {};
  double mean_ = 0;
  double error_ = 0;
};

}  // namespace profile
