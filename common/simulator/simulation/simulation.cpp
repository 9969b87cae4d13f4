#include "common/simulator/include/simulation.hpp"

#include <cstring>

#include "common/simulator/checks/async_copies.hpp"
#include "common/simulator/checks/bounds.hpp"
#include "common/simulator/checks/convergence.hpp"
#include "common/simulator/checks/initialisation.hpp"
#include "common/simulator/checks/matrix_rules.hpp"
#include "common/simulator/checks/races/races.hpp"
#include "common/simulator/driver/device.hpp"
#include "common/simulator/engine/memory/periodic_contents.hpp"
#include "common/simulator/plugins/debugger/hazards.hpp"
#include "common/simulator/plugins/debugger/lines.hpp"
#include "common/simulator/plugins/garbage/tracker.hpp"
#include "common/simulator/plugins/kernel_coverage.hpp"
#include "common/simulator/plugins/monitor.hpp"
#include "common/simulator/plugins/probe/recorder.hpp"
#include "common/simulator/plugins/register_checks.hpp"
#include "common/simulator/plugins/registers_in_flight.hpp"
#include "common/simulator/plugins/sampling.hpp"
#include "common/simulator/plugins/start_orders.hpp"
#include "common/simulator/plugins/trial_runs.hpp"

namespace sim {
namespace {

// Returns the two checks that trial runs need, if both are there.
std::optional<RacingReads> install_checks(Device& device, const std::vector<Checker>& checks,
                                          bool follows_nans = false) {
  Races* races = nullptr;
  Initialisation* memory = nullptr;
  for (const Checker check : checks) {
    if (check == Checker::bounds) device.install<Bounds>(device.reporter);
    if (check == Checker::races) {
      races = &device.install<Races>(device.reporter);
      device.install<CopySources>(device.context, device.reporter);
    }
    if (check == Checker::races_without_shadow)
      device.install<Races>(device.reporter, Races::Extent::sample);
    if (check == Checker::initialisation) {
      memory = &device.install<Initialisation>(device.reporter);
      device.install<garbage::Tracker>(device.context, *memory, follows_nans);
    }
    if (check == Checker::convergence) device.install<Convergence>(device.reporter);
    if (check == Checker::matrix_rules) device.install<MatrixRules>(device.reporter);
  }
  if (races == nullptr || memory == nullptr) return std::nullopt;
  return RacingReads{*races, *memory, device.context.observers, device.reporter};
}

}  // namespace

Simulation::Simulation(const Config& config)
    : device_(std::make_unique<Device>(config)), start_orders_(&device_->install<StartOrders>()) {
  device_->install<LineStops>();
  if (!config.checks.empty()) {
    device_->install<UnsetValues>();
    device_->install<NarrowCounters>();
    device_->install<RegistersInFlight>();
  }
  // The tracker's side steps come after those passes' instructions, which may find garbage.
  const auto racing_reads =
      install_checks(*device_, config.checks, /*follows_nans=*/!config.report_file.empty());
  if (config.records_coverage) device_->install<KernelCoverage>();
  if (!config.profile.folder.empty()) {
    profile::install_recorder(*device_, config.profile);
  } else if (!config.report_file.empty() && racing_reads) {
    device_->install<TrialRuns>(*racing_reads);
  }
  if (!config.report_file.empty()) install_monitor(*device_, config);
}

Simulation::~Simulation() = default;

Simulation& simulation() {
  static Simulation& instance = *new Simulation(Config::from_environment());
  return instance;
}

Driver driver() { return Driver(simulation().device()); }

const host::Filter& host::filter() { return driver().filter(); }

void host::tell(const Event& event) { driver().observe(event); }

void host::spend(std::uint64_t work) {
  const ReentrancyGuard guard;
  driver().spend(work);
}

void exit_unsupported(const char* function) { driver().exit_unsupported(function); }

void Simulation::on_diagnostic(Reporter::Handler handler) {
  device().reporter.set_handler([this, handler = std::move(handler)](const Diagnostic& diagnostic) {
    stop_debugger_at(diagnostic, device().context);
    handler(diagnostic);
  });
}

void Simulation::add_observer(Observer& observer) { device().context.observers.add(observer); }

void Simulation::set_seed(std::uint64_t seed) { device().context.random.seed(seed); }

void Simulation::set_start_order(StartOrder order) { start_orders_->order = order; }

void Simulation::describe(const void* start, std::size_t count, std::size_t element_size,
                          std::string name) {
  Region& region = *device().region_at(start);
  device().resources.mark_as_lent(as_pointer(region.start));
  region.start = address_of(start);
  region.size = count * element_size;
  region.shape = {element_size};
  region.name = std::move(name);
  region.is_described = true;
  region.starts_initialised = region.is_on_host();  // its owner writes it with no hooks
}

void Simulation::fill_with_garbage(void* start, unsigned char byte) {
  const ReentrancyGuard guard;
  Region& region = *device().region_at(start);
  region.garbage_byte = byte;
  std::memset(region.bytes + region.position(region.start), byte, region.size);
  device().tell<&Observer::on_garbage>(Garbage{&region, region.start, region.size});
}

void Simulation::restart() {
  device().resources.start_period();
  device().reporter.forget();
}

void Simulation::check_idle() {
  const Operation* waiting = device().queue.newest_pending();
  if (waiting == nullptr) return;
  device().report(
      {Severity::fatal, Code::unfinished_work,
       waiting->name + " is still waiting to run, on " +
           (waiting->stream == 0 ? "the default stream" : "a stream that nothing has waited for"),
       waiting->origin});
}

void Simulation::check_leaks() {
  const Resources::Resource* leak = device().resources.piling_up();
  if (leak == nullptr) return;
  device().report({Severity::hazard, Code::leak,
                   "every call creates " + leak->what + " here, and never frees it", leak->origin});
}

void Simulation::limit_work(std::uint64_t most, void (*on_excess)()) {
  device().context.most_work = most;
  device().context.on_excess = on_excess;
}

void Simulation::start_sampling(std::uint64_t work_of_operation) {
  sampling_ = &device().install<Sampling>(device().context, work_of_operation);
  device().card.memory_bytes = large_card.memory_bytes;
  device().context.observers = {};
  install_checks(device(), {Checker::bounds, Checker::convergence, Checker::matrix_rules});
  // That check must see each operation enqueued.
  if (device().queue.newest_pending() == nullptr)
    install_checks(device(), {Checker::races_without_shadow});
}

bool Simulation::is_cut_short() const { return sampling_ != nullptr && sampling_->is_cut_short(); }

void Simulation::fill_on_demand(void* start, std::span<const std::byte> period) {
  Region& region = *device().region_at(start);
  region.contents = std::make_shared<PeriodicContents>(region, period);
}

void Simulation::peek(void* target, const void* source, std::size_t bytes) const {
  const Region& region = *device().region_at(source);
  // An array that is updated in place may have parts that no kernel has had a need to touch.
  if (region.contents) region.contents->provide(address_of(source), bytes);
  std::memcpy(target, region.bytes + region.position(address_of(source)), bytes);
}

void Simulation::work_for(HostProcess& process) { device().context.memory.host = &process; }

void Simulation::note_host_progress() { device().context.progress.repeats = 0; }

std::vector<std::size_t> Simulation::parameter_sizes(const void* kernel) {
  const ReentrancyGuard guard;
  try {
    return driver().kernel(kernel).parameter_sizes;
  } catch (...) {
    return {};  // the launch fails in the same way, and says why
  }
}

void Simulation::visit_coverage(const std::function<void(std::uintptr_t, const Trace&)>& visit) {
  const ReentrancyGuard guard;
  device().registry.all_kernels();
  for (const KernelCoverage::Entry& entry : KernelCoverage::executed())
    visit(address_of(entry.instruction), *entry.place);
}

std::vector<std::uint64_t> Simulation::compared_constants() {
  const ReentrancyGuard guard;
  std::vector<std::uint64_t> constants;
  for (const Kernel* kernel : device().registry.all_kernels())
    constants.insert(constants.end(), kernel->constants.begin(), kernel->constants.end());
  return constants;
}

Progress Simulation::progress() const { return device().context.progress; }

FixedTrace Simulation::fixed_trace() const { return device().fixed_trace(); }

bool Simulation::is_device_address(const void* pointer) const {
  return device().is_device_address(pointer);
}

}  // namespace sim
