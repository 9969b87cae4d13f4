// A simulated device, and what a program can ask of it beyond the CUDA runtime API.
#pragma once

#include <memory>
#include <span>

#include "common/simulator/include/config.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/progress.hpp"
#include "common/simulator/include/start_order.hpp"

namespace sim {

class HostProcess;
class Observer;
class Sampling;
class StartOrders;
struct Device;

class Simulation {
 public:
  explicit Simulation(const Config& config);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  Device& device() const { return *device_; }

  // `handler` hears of each diagnostic at once, since the program may not survive it. Until one is
  // set, they go to standard error.
  void on_diagnostic(Reporter::Handler handler);
  // The observer must last as long as the simulation is used.
  void add_observer(Observer& observer);

  // These two are for the kernels that run from now on.
  void set_seed(std::uint64_t seed);
  void set_start_order(StartOrder order);

  // Gives reports a name for the allocation around `start`, and narrows it to `count` elements.
  void describe(const void* start, std::size_t count, std::size_t element_size, std::string name);
  // Fills a described allocation with `byte`. Reading it unwritten is then only a suspicion.
  void fill_with_garbage(void* start, unsigned char byte);
  // Makes a described allocation hold `period` over and over. Its pages are filled as they are
  // used.
  void fill_on_demand(void* start, std::span<const std::byte> period);
  // Reads device memory, without telling the observers.
  void peek(void* target, const void* source, std::size_t bytes) const;

  // Starts a new period, in which a hazard seen before is reported again.
  void restart();
  // Reports work that is still waiting in a stream.
  void check_idle();
  // Reports memory and handles that pile up: those that one place has left alive in two periods.
  // Something made once and kept for later calls is a cache, not a leak.
  void check_leaks();

  // Calls `on_excess` when Progress::work passes `most`. It must end the program or set a new
  // limit.
  void limit_work(std::uint64_t most, void (*on_excess)());

  // From now on large allocations are only reserved, and an operation is cut short after about this
  // much work. Garbage is no longer looked for, nor races between kernels' accesses to global
  // memory. Observers that were added earlier are dropped.
  void start_sampling(std::uint64_t work_of_operation);
  bool is_cut_short() const;

  // These three are for a program that makes another process's CUDA calls.
  void work_for(HostProcess& process);
  // Host code has compared new values, so launches that repeat do not yet show an endless loop.
  void note_host_progress();
  // Empty if the kernel cannot be launched.
  std::vector<std::size_t> parameter_sizes(const void* kernel);

  // Visits each instruction of a kernel that has run. The first call decodes every kernel, so the
  // identities are the same in copies of the process made after it.
  void visit_coverage(
      const std::function<void(std::uintptr_t identity, const Trace& place)>& visit);
  // What the kernels compare values with.
  std::vector<std::uint64_t> compared_constants();

  // These three are for a watchdog, and are safe to call in a signal handler.
  Progress progress() const;
  FixedTrace fixed_trace() const;
  bool is_device_address(const void* pointer) const;

 private:
  std::unique_ptr<Device> device_;
  StartOrders* start_orders_;
  Sampling* sampling_ = nullptr;
};

// The one behind the CUDA runtime API, with the environment's Config. It is made on first use and
// never destroyed, since constructors and destructors of globals call CUDA.
Simulation& simulation();

// Ends the program, which has called a function that the simulator does not have.
[[noreturn]] void exit_unsupported(const char* function);

}  // namespace sim
