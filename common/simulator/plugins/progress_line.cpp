#include "common/simulator/plugins/progress_line.hpp"

#include <fmt/format.h>

#include <utility>

namespace sim {

void ProgressLine::on_start(const Operation& operation) {
  kernel_ = &operation;
  launches_ += operation.kernel.empty() ? 0 : 1;
  blocks_ = 0;
}

void ProgressLine::on_block_start(const BlockStart& /*start*/) {
  ++blocks_;
  show_if_due();
}

void ProgressLine::on_access(const Access& /*access*/) {
  if (++accesses_ % 4096 == 0) show_if_due();
}

void ProgressLine::show_if_due() {
  if (Clock::now() < due_) return;
  due_ = Clock::now() + std::chrono::milliseconds(50);
  is_shown_ = true;
  // Saves the cursor and puts it back, with no wrapping in between.
  fmt::print(stderr,
             "\x1b"
             "7\x1b[?7l\x1b[K[launch {}, {}: block {} of {}]\x1b[?7h\x1b"
             "8",
             launches_, kernel_->kernel, blocks_, volume(kernel_->grid));
}

void ProgressLine::clear() {
  if (std::exchange(is_shown_, false)) fmt::print(stderr, "\x1b[K");
}

}  // namespace sim
