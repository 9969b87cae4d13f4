#include "chapters/ch01/contract.hpp"
#include "common/cuda/event.hpp"

namespace workbook {

double time_per_call(const Work& work, int repeats, cudaStream_t stream) {
  const Event start;
  const Event stop;

  // The first call may load code or allocate. The start event queues up behind
  // it, so its time stays outside the measurement.
  work(stream);

  start.record(stream);
  for (int i = 0; i < repeats; ++i) work(stream);
  stop.record(stream);

  // So far everything has only been queued.
  stop.synchronize();
  return 1000.0 * stop.milliseconds_since(start) / repeats;
}

}  // namespace workbook
