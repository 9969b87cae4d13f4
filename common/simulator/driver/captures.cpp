#include "common/simulator/driver/captures.hpp"

#include <algorithm>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

bool takes_turns_with(const Capture& capture, const Queue::Stream& stream) {
  return std::ranges::any_of(capture.tails, [&](const auto& entry) {
    return entry.first != &stream && Queue::take_turns(stream, *entry.first);
  });
}

}  // namespace

void Capture::require_intact() const {
  if (!is_spoilt) return;
  throw ApiError{cudaErrorStreamCaptureInvalidated, "an earlier error invalidated the capture",
                 Code::capture};
}

void Capture::spoil(cudaError_t error, const char* reason) {
  is_spoilt = true;
  throw ApiError{error, reason, Code::capture};
}

CUgraphNode_st& Capture::add(Device& device, cudaStream_t stream, Command command) {
  require_intact();
  if (const auto* copy = std::get_if<Copy>(&command)) {
    const void* stack_end = device.context.memory.host->stack_end(__builtin_frame_address(0));
    for (const void* start : {copy->source.start, copy->target.start}) {
      if (start != nullptr && device.region_at(start) == nullptr)
        (start > stack_end ? locals : heap)[start] = host_trace();
    }
  }
  Nodes& tail = tails[&device.queue.stream(stream)];
  is_spoilt = std::holds_alternative<KernelLaunch>(command);  // if the launch is refused
  CUgraphNode_st& node = device.graphs.add(graph, tail, std::move(command));
  is_spoilt = false;
  tail = {&node};
  return node;
}

void Capture::wait(const Queue::Stream& stream, const Nodes& nodes) {
  Nodes& tail = tails[&stream];
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::count(tail, node) == 0) tail.push_back(node);
  }
}

bool Capture::is_joined() const {
  std::set<cudaGraphNode_t> awaited;
  for (Nodes left = tails.at(origin); !left.empty();) {
    cudaGraphNode_t node = left.back();
    left.pop_back();
    if (awaited.insert(node).second)
      left.insert(left.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(tails, [&](const auto& entry) {
    return std::ranges::all_of(entry.second,
                               [&](cudaGraphNode_t node) { return awaited.contains(node); });
  });
}

Capture& Captures::begin(const Queue::Stream& stream, cudaStreamCaptureMode mode,
                         cudaGraph_t graph) {
  return *active_.emplace_back(
      std::make_shared<Capture>(Capture{&stream, mode, graph, ++begun_, {{&stream, {}}}}));
}

void Captures::end(Capture& capture) {
  capture.has_ended = true;
  std::erase_if(active_, [](const auto& active) { return active->has_ended; });
}

std::shared_ptr<Capture> Captures::of(const Queue::Stream& stream) const {
  const auto found = std::ranges::find_if(
      active_, [&](const auto& capture) { return capture->tails.contains(&stream); });
  return found == active_.end() ? nullptr : *found;
}

const Trace* Captures::copy_that_uses(const void* start, std::size_t bytes) const {
  for (const auto& capture : active_) {
    const auto next = capture->heap.lower_bound(start);
    if (next != capture->heap.end() && next->first < static_cast<const char*>(start) + bytes)
      return &next->second;
  }
  return nullptr;
}

void Captures::spoil_if(const std::function<bool(const Capture&)>& is_in_the_way, cudaError_t error,
                        const char* reason) {
  bool refuses = false;
  for (const auto& capture : active_) {
    if (is_in_the_way(*capture)) refuses = capture->is_spoilt = true;
  }
  if (refuses) throw ApiError{error, reason, Code::capture};
}

void Captures::refuse_wait_for(const Queue::Stream& stream) {
  spoil_if([&](const Capture& capture) { return capture.tails.contains(&stream); },
           cudaErrorStreamCaptureUnsupported,
           "a stream cannot be waited for while it is being captured");
  spoil_if([&](const Capture& capture) { return takes_turns_with(capture, stream); },
           cudaErrorStreamCaptureImplicit,
           "the default stream would wait for one that is being captured");
}

bool Captures::is_any_implied_by(const Queue::Stream& stream) const {
  return std::ranges::any_of(
      active_, [&](const auto& capture) { return takes_turns_with(*capture, stream); });
}

void Captures::refuse_wait_for_device() {
  spoil_if([](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported,
           "a stream is being captured");
}

void Captures::refuse_unless_relaxed() {
  if (capture_mode == cudaStreamCaptureModeRelaxed) return;
  spoil_if(
      [](const Capture& capture) {
        return capture.thread == std::this_thread::get_id()
                   ? capture.mode != cudaStreamCaptureModeRelaxed
                   : capture.mode == cudaStreamCaptureModeGlobal &&
                         capture_mode == cudaStreamCaptureModeGlobal;
      },
      cudaErrorStreamCaptureUnsupported, "a stream is being captured");
}

}  // namespace sim
