// Reports a use of the tensor cores that CUDA leaves undefined: by less than a whole warp, with
// lanes that disagree about where the matrix is, or at a place that is or may be misaligned.
#pragma once

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class MatrixRules : public Observer {
 public:
  explicit MatrixRules(Reporter& reporter) : reporter_(reporter) {}

  void on_matrix_call(const MatrixCall& call) override;

 private:
  void check_agreement(const Actor& by, const MatrixCall::Placement& placement);
  void check_alignment(const Actor& by, const MatrixCall::Placement& placement);

  Reporter& reporter_;
};

}  // namespace sim
