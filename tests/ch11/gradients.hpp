// The gradients of a layer norm, on the CPU.
#pragma once

#include "tests/ch11/norm_rows.hpp"

namespace ch11 {

class Gradients {
 public:
  // The parts of the input's gradient. Leaving one out is a usual mistake.
  struct Terms {
    bool gain = true;
    bool mean = true;
    bool variance = true;
    bool scale = true;
  };

  Gradients(const grading::Input<float>& in, const grading::Input<float>& gain,
            const grading::Input<float>& out_gradient, std::size_t rows);

  grading::Expected of_in(std::size_t i, const Terms& terms);
  grading::Expected of_gain(std::size_t column);
  grading::Expected of_bias(std::size_t column) const;

 private:
  struct Row : Statistics {
    double mean_g = 0;
    double mean_gn = 0;
    double magnitude = 0;  // of the terms of those means
  };

  const Row& row(std::size_t number, bool has_gain);
  // Calls `visit(row, times)`. In a sample the rows repeat, and each is visited once.
  void visit_rows(const auto& visit) const;

  grading::Input<float> in_, gain_, out_gradient_;
  std::size_t rows_;
  std::size_t columns_;
  std::map<std::pair<std::size_t, bool>, Row> known_rows_;
};

}  // namespace ch11
