// Streams. Work runs as late as it may: only when the host waits for it, and then only what the
// host is waiting for. That is what makes a missing synchronisation show.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/simulator/runtime/order.hpp"

namespace sim {

struct Work {
  std::string name;
  Trace origin;
  std::function<double()> run;  // returns the virtual microseconds that it took
  bool is_marker = false;       // an event's record or wait, which touches no memory
};

// A stream capture in progress. Other streams join it by waiting for its events.
struct Capture {
  cudaStream_t origin;
  cudaStreamCaptureMode mode;
  std::vector<Work> nodes = {};
  std::map<const void*, Trace> locals = {};  // variables on the host's stack that its copies use
  bool invalidated = false;
  bool ended = false;
};

// The host's virtual clock. Calls move it on a little, and waiting moves it to the work's end.
extern double host_microseconds;

cudaStream_t create_stream(bool blocking);
void destroy_stream(cudaStream_t stream);

// Adds to the stream, or to its capture. Returns what must be finished for this work to be.
Frontier enqueue(cudaStream_t stream, Work work, const Frontier& after = {});

// Everything that the stream's next operation would wait for.
Frontier end_of(cudaStream_t stream);

bool is_finished(const Frontier& frontier);
void finish(const Frontier& frontier);
void finish_everything();

// The virtual time at which finished work ended.
double end_time(const Frontier& frontier);

std::shared_ptr<Capture>& capture_of(cudaStream_t stream);
bool is_default_stream(cudaStream_t stream);
void end_capture(Capture& capture);

// For a call that waits for the device or the allocator, which a capture cannot record.
void refuse_during_capture();

}  // namespace sim
