#include "tests/runtime/fixture.hpp"

using workbook::Event;
using workbook::Stream;

TEST_CASE_METHOD(Runtime, "a launch returns before its work is done") {
  delay(stream);
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
  CHECK(cudaGetLastError() == cudaSuccess);
  stream.synchronize();
  CHECK(cudaStreamQuery(stream) == cudaSuccess);
}

TEST_CASE_METHOD(Runtime, "the default stream waits for a blocking stream, and for no other") {
  const Stream blocking(cudaStreamDefault);
  delay(blocking);
  CUDA_CHECK(count(counter, blocking));
  CHECK(download(memory)[0] == 1);

  delay(stream);
  CUDA_CHECK(count(counter, stream));
  CHECK(download(memory)[0] == 1);
  CHECK(counted() == 2);
}

TEST_CASE_METHOD(Runtime,
                 "an asynchronous copy waits if its target is pageable, and not if pinned") {
  workbook::Handle<int*, cudaFreeHost> pinned;
  CUDA_CHECK(cudaMallocHost(pinned.address(), sizeof(int)));
  *pinned = -1;
  int pageable = -1;
  delay(stream);
  CUDA_CHECK(cudaMemcpyAsync(pinned, counter, sizeof(int), cudaMemcpyDeviceToHost, stream));
  CHECK(*pinned == -1);
  CUDA_CHECK(cudaMemcpyAsync(&pageable, counter, sizeof(int), cudaMemcpyDeviceToHost, stream));
  CHECK(pageable == 0);
  CHECK(*pinned == 0);
}

TEST_CASE_METHOD(Runtime, "cudaFree waits for the device") {
  {
    const workbook::DeviceBuffer<int> other(1);
    delay(stream);
  }
  CHECK(cudaStreamQuery(stream) == cudaSuccess);
}

TEST_CASE_METHOD(Runtime, "an event makes one stream wait for another") {
  const Stream other;
  const Event done;
  delay(other);
  CUDA_CHECK(count(counter, other));
  done.record(other);
  CUDA_CHECK(cudaStreamWaitEvent(stream, done));
  stream.synchronize();
  CHECK(download(memory)[0] == 1);
}

TEST_CASE_METHOD(Runtime, "the time between events needs both to be recorded and reached") {
  const Event start;
  const Event stop;
  float time = 0;
  CHECK(cudaEventQuery(start) == cudaSuccess);
  CHECK(cudaEventElapsedTime(&time, start, stop) == cudaErrorInvalidResourceHandle);
  start.record(stream);
  delay(stream);
  stop.record(stream);
  CHECK(cudaEventElapsedTime(&time, start, stop) == cudaErrorNotReady);
  stop.synchronize();
  CHECK(stop.milliseconds_since(start) > 10);
}

TEST_CASE_METHOD(Runtime,
                 "cudaMemset waits if its target is pinned, and not if it is on the device") {
  workbook::Handle<int*, cudaFreeHost> pinned;
  CUDA_CHECK(cudaMallocHost(pinned.address(), sizeof(int)));
  delay(nullptr);
  CUDA_CHECK(cudaMemset(counter, 0, sizeof(int)));
  CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  CUDA_CHECK(cudaMemset(pinned, 1, sizeof(int)));
  CHECK(*pinned == 0x01010101);
}

TEST_CASE_METHOD(Runtime, "cudaFree does not wait for the device if the memory is stream-ordered") {
  void* pointer = nullptr;
  CUDA_CHECK(cudaMallocAsync(&pointer, 4, stream));
  stream.synchronize();
  delay(stream);
  CUDA_CHECK(cudaFree(pointer));
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
  stream.synchronize();
}

TEST_CASE_METHOD(Runtime, "polling an event and a stream in one loop ends") {
  const Stream other;
  const Event done;
  CUDA_CHECK(count(counter, other));
  done.record(other);
  delay(stream);
  for (bool finished = false; !finished;) {
    const cudaError_t event = cudaEventQuery(done);
    finished = cudaStreamQuery(stream) == cudaSuccess && event == cudaSuccess;
  }
  CHECK(download(memory)[0] == 1);
}
