#include "common/simulator/checks/races/timeline.hpp"

#include "common/simulator/include/diagnostic.hpp"

namespace sim {

void Timeline::enqueue(const Operation& operation) {
  enqueued_at_[operation.id] = clock_;
  now_ = 0;
}

// Work runs only when the host waits for it, so all that ran before the enqueue is before it.
void Timeline::start(const Operation& operation) {
  const Operation* previous = operations_.empty() ? nullptr : &operations_.back();
  running_ = &operations_.emplace_back(operation);
  const Time enqueued = enqueued_at_.extract(operation.id).mapped();
  unsettled_ = is_waited_for(previous) ? std::max(unsettled_, enqueued) : enqueued;
  follows_all_ = unsettled_ == clock_;
  now_ = 0;
}

void Timeline::end() {
  running_ = nullptr;
  now_ = 0;
  if (follows_all_) unsettled_ = clock_;
  if (!is_idle()) return;
  base_ = clock_;
  owners_.clear();
  operations_.clear();
}

Time Timeline::take_span(std::uint64_t block, std::uint32_t releases) {
  if (clock_ > UINT32_MAX - span) throw Unsupported{"this much work without a synchronization"};
  owners_.push_back({running_, block, releases});
  return (clock_ += span) - span;
}

Time Timeline::now() {
  if (now_ == 0) now_ = take_span();
  return now_;
}

bool Timeline::is_waited_for(const Operation* other) const {
  if (other == nullptr) return false;
  const auto awaited = running_->waits_for.find(other->stream);
  return awaited != running_->waits_for.end() &&
         awaited->second >= other->waits_for.at(other->stream);
}

}  // namespace sim
