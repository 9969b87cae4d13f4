// The little that differs between a test linked with the simulator and one linked with the GPU's
// runtime. There is one implementation for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "common/grading/activity.hpp"
#include "common/grading/queued_work.hpp"
#include "common/simulator/include/host_events.hpp"
#include "common/simulator/include/progress.hpp"
#include "common/simulator/include/start_order.hpp"

namespace grading::backend {

extern const bool is_simulator;

void start();

void describe(const void* start, std::size_t count, std::size_t element_size,
              const std::string& name);
void mark_as_garbage(void* start, unsigned char byte);

// Whether the case's arrays all have elements.
enum class Load { unknown, empty, some };

void begin_case();
// For a case in which nothing else has failed.
void end_case();

// Around each call of the student's code. The last comes once its stream has been waited for.
void before_call(std::uint64_t seed, Load load);
void check_idle();
Activity after_call();

// The next call's activity will say which blocks touched these.
void watch(const Watchlist& list);

// The kernels, copies and fills that run during `body`. Empty on a GPU.
std::vector<QueuedWork> record_work(const std::function<void()>& body);

// How the simulator starts the blocks of the next call. A GPU keeps to its own order.
void start_blocks(sim::StartOrder order);

// See sim::Simulation::limit_work.
void limit_work(std::uint64_t most, void (*on_excess)());

// For the calls that the judge makes on the runner's behalf.
void count_host_work(std::uint64_t work, bool has_compared_new_values);
void observe(const sim::host::Event& event);
bool is_capturing();
bool is_on_device(const void* pointer);
std::vector<std::size_t> parameter_sizes(const void* kernel);
[[noreturn]] void exit_unsupported(const std::string& what);

// Safe in a signal handler.
sim::FixedTrace trace();
sim::Progress progress();
bool is_device_address(const void* pointer);

}  // namespace grading::backend
