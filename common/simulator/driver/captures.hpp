// Stream captures that are in progress.
#pragma once

#include <thread>

#include "common/simulator/driver/graph.hpp"

namespace sim {

struct Capture {
  const Queue::Stream* origin;
  cudaStreamCaptureMode mode;
  cudaGraph_t graph;
  std::uint64_t number;
  // What each stream's next node will depend on. Streams join by waiting for a captured event.
  std::map<const Queue::Stream*, Nodes> tails = {};
  std::map<const void*, Trace> locals = {};  // variables on the host's stack that its copies use
  std::map<const void*, Trace> heap = {};    // and the rest of the pageable memory that they use
  std::thread::id thread = std::this_thread::get_id();
  bool is_spoilt = false;
  bool has_ended = false;

  CUgraphNode_st& add(Device& device, cudaStream_t stream, Command command);
  void wait(const Queue::Stream& stream, const Nodes& nodes);
  // Whether the first stream has waited for all that the others have added.
  bool is_joined() const;
  // Throws an ApiError if an earlier error has spoilt it.
  void require_intact() const;
  [[noreturn]] void spoil(cudaError_t error, const char* reason);
};

class Captures {
 public:
  Capture& begin(const Queue::Stream& stream, cudaStreamCaptureMode mode, cudaGraph_t graph);
  void end(Capture& capture);
  // Null if the stream is not being captured.
  std::shared_ptr<Capture> of(const Queue::Stream& stream) const;

  // Each of these spoils the captures that are in the way, and throws an ApiError if there are any.
  void refuse_wait_for(const Queue::Stream& stream);
  void refuse_wait_for_device();
  void refuse_unless_relaxed();

  // Whether work in the stream would wait for one that is being captured, other than itself.
  bool is_any_implied_by(const Queue::Stream& stream) const;
  bool is_any_active() const { return !active_.empty(); }
  // The copy of an active capture that uses memory in the range, or null.
  const Trace* copy_that_uses(const void* start, std::size_t bytes) const;

 private:
  void spoil_if(const std::function<bool(const Capture&)>& is_in_the_way, cudaError_t error,
                const char* reason);

  std::vector<std::shared_ptr<Capture>> active_;
  std::uint64_t begun_ = 0;
};

}  // namespace sim
