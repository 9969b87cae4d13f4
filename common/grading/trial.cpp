#include "common/grading/trial.hpp"

#include <algorithm>
#include <catch2/internal/catch_test_failure_exception.hpp>
#include <chrono>
#include <exception>

#include "common/cuda/grid.hpp"
#include "common/cuda/handle.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/probes.hpp"
#include "common/grading/profile.hpp"
#include "common/grading/remote/cuda_calls.hpp"
#include "common/grading/remote/runner.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"
#include "common/grading/speed.hpp"
#include "common/grading/watchdog.hpp"

namespace grading {
namespace {

constexpr std::size_t most_tiny_elements = 300;
// The answer's calls come from another process, and a rival's do not. So the clock starts at the
// first launch, but no later than this after the call.
constexpr std::chrono::microseconds time_to_relay(250);

using Graph = workbook::Handle<cudaGraph_t, cudaGraphDestroy>;

// An exception that escapes the student's code is the student's failure.
void blame_student_for(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::bad_alloc&) {
    backend::leave_sample(sim::ChildStatus::inconclusive, "this machine has too little memory");
    fail({topic::exception, "the code asks for more host memory than there is"});
  } catch (const NotChecked&) {
    throw;
  } catch (const std::exception& error) {
    fail({topic::exception, fmt::format("the code throws an exception:\n  {}", error.what())});
  } catch (const HeldBack&) {
    throw;
  } catch (const Catch::TestFailureException&) {
    throw;  // a check inside the call has failed, and has said why
  } catch (...) {
    fail({topic::exception, "the code throws something that is not a std::exception"});
  }
}

void expect_success(cudaError_t error, const char* when) {
  if (error == cudaSuccess) return;
  fail({topic::cuda_error, fmt::format("CUDA reports {} ({}) {}", cudaGetErrorName(error),
                                       cudaGetErrorString(error), when)});
}

}  // namespace

void Trial::begin(std::string description) {
  random_ = Random(options().seed, description);
  if (options().as_graph) description += ", captured in a graph";
  if (options().sm_75) description += ", built for sm_75";
  if (options().large_card) {
    description +=
        fmt::format(", on a card with {} multiprocessors", workbook::multiprocessor_count());
  }
  report_event(sim::EventType::new_case, description);
  backend::begin_case();
  description_ = std::move(description);
}

Trial::~Trial() {
  if (std::uncaught_exceptions() == 0) backend::end_case();
}

void* Trial::scratch(std::size_t bytes) {
  const Buffer::Shape shape{bytes, 1, 0, garbage_byte<float>};
  return buffers_.emplace_back(scratch_name, Buffer::Role::scratch, shape, stream_).data();
}

void* Trial::add_on_host(const std::string& name, std::size_t count, std::size_t element_size,
                         Memory memory) {
  const std::size_t bytes = count * element_size;
  if (memory == Memory::pageable) return lent_.emplace_back(name, bytes).data();
  auto& pinned = pinned_.emplace_back();
  CUDA_CHECK(cudaMallocHost(pinned.address(), std::max<std::size_t>(bytes, 1)));
  backend::describe(pinned, count, element_size, name);
  return pinned;
}

void Trial::prepare() {
  // The delay lets work on a wrong stream finish first, and then have garbage written over it.
  // The simulator needs none: it holds all work back.
  if (!backend::is_simulator) spin(200'000, stream_);
  for (const Buffer& buffer : buffers_) buffer.prepare();
  if (options().kind == kind::speed) wake_gpu();
}

void Trial::run_once(const std::function<void()>& call, const std::function<void()>& on_return,
                     Run kind_of_run) {
  std::size_t fewest = SIZE_MAX;
  std::size_t most = 0;
  for (const Buffer& buffer : buffers_) {
    if (buffer.role() == Buffer::Role::scratch) continue;
    fewest = std::min(fewest, buffer.count());
    most = std::max(most, buffer.count());
  }
  const bool has_inputs = std::ranges::count(buffers_, Buffer::Role::input, &Buffer::role) > 0;
  using backend::Load;
  backend::before_call(random_.next(), fewest == 0              ? Load::empty
                                       : has_inputs || most > 1 ? Load::some
                                                                : Load::unknown);
  if (kind_of_run != Run::capture) begin_profiled_call(description_);
  {
    const Watchdog watchdog(!options().is_large && options().kind == kind::answers &&
                            most <= most_tiny_elements);
    remote::wake();
    remote::take_first_launch();
    const auto called = std::chrono::steady_clock::now();
    blame_student_for(call);
    expect_success(cudaGetLastError(), "after the call");
    if (on_return) on_return();
    const cudaError_t error = cudaStreamSynchronize(stream_);
    if (error == cudaSuccess) backend::check_idle();
    // Waiting for the whole device keeps work on any stream inside the time.
    expect_success(error == cudaSuccess ? cudaDeviceSynchronize() : error, "while the work runs");
    const auto now = std::chrono::steady_clock::now();
    const auto start = std::min({remote::take_first_launch(), called + time_to_relay, now});
    seconds_ = std::chrono::duration<double>(now - start).count();
  }
  if (kind_of_run != Run::capture) end_profiled_call();
  activity_ = backend::after_call();
  for (const Buffer& buffer : buffers_) buffer.verify();
}

GraphExec Trial::capture(const Call& call) {
  Graph graph;
  GraphExec executable;
  stream_.synchronize();
  run_once(
      [&] {
        CUDA_CHECK(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
        call(stream_);
        expect_success(cudaStreamEndCapture(stream_, graph.address()), "when the capture ends");
        expect_success(cudaGraphInstantiate(executable.address(), graph), "for the graph");
      },
      {}, Run::capture);
  CUDA_CHECK(cudaGraphUpload(executable, stream_));  // or the first replay's time would include it
  return executable;
}

void Trial::replay(const GraphExec& graph) {
  prepare();
  run_once(
      [&] {
        CUDA_CHECK(cudaGraphLaunch(graph, stream_));
        remote::note_launch();
      },
      {});
}

void Trial::run(const Call& call) {
  if (options().as_graph) {
    const GraphExec graph = capture(call);
    // The second launch shows whether the first left something behind that the work depends on.
    for (int launch = 0; launch < 2; ++launch) replay(graph);
    return;
  }
  prepare();
  run_once([&] { call(stream_); }, {});
}

void Trial::run_blocking(const std::function<void()>& call,
                         const std::function<void()>& on_return) {
  if (options().kind == kind::speed) wake_gpu();
  run_once(call, on_return);
}

void Trial::expect_work_in_kernels(std::size_t elements) const {
  // Below this size a copy of a few partial results is as large as the data.
  if (!backend::is_simulator || elements < 1000) return;
  const std::uint64_t copied = activity_.to_host.bytes + activity_.to_device.bytes;
  expect(
      copied < 2 * elements,
      {topic::cpu_work, fmt::format("{} bytes are copied between the host and the device", copied),
       activity_.to_host.count > 0 ? activity_.to_host.last : activity_.to_device.last});
  expect(activity_.steps >= elements / 16, {topic::cpu_work, "the kernels do almost no work"});
}

}  // namespace grading
