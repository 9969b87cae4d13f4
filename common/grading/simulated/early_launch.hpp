// Reports a call whose first operation is a kernel that may start early, and never waits for the
// kernel before it. In a real program, that kernel may still be writing the call's inputs.
#pragma once

#include <optional>
#include <utility>

#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"
#include "common/simulator/include/observer.hpp"

namespace grading {

class EarlyLaunch : public sim::Observer {
 public:
  void begin_call() { first_.reset(); }

  void on_enqueue(const sim::Operation& operation) override {
    if (!first_) first_ = operation.id;
  }

  void on_start(const sim::Operation& operation) override {
    must_wait_ = operation.id == first_ && operation.may_start_early;
    has_used_array_ = false;
  }

  void on_access(const sim::Access& access) override {
    if (must_wait_ && access.region->is_described) has_used_array_ = true;
  }

  void on_fence(const sim::Fence& fence) override {
    if (fence.kind == sim::Fence::Kind::earlier_grid) must_wait_ = false;
  }

  void on_end(const sim::Operation& operation) override {
    // A sample may have left out the blocks that wait.
    if (!std::exchange(must_wait_, false) || !has_used_array_ || backend::is_sample()) return;
    report_finding(
        kind::hazards,
        {spelling_of(sim::Code::early_launch),
         operation.name + " may start early, and never calls cudaGridDependencySynchronize(). "
                          "An earlier kernel on the stream may still be writing its inputs",
         operation.origin});
  }

 private:
  std::optional<std::uint64_t> first_;
  bool must_wait_ = false;
  bool has_used_array_ = false;
};

}  // namespace grading
