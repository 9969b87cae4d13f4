#include "common/simulator/plugins/monitor.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "common/simulator/include/event_file.hpp"
#include "common/simulator/plugins/debugger/hazards.hpp"
#include "common/simulator/plugins/delivery.hpp"
#include "common/simulator/plugins/progress_line.hpp"

namespace sim {
namespace {

class Monitor : public Observer {
 public:
  Monitor(Device& device, const Config& config) : delivery(config), device_(device) {
    events_.open(config.report_file);
    if (delivery.is_wanted())
      events_.write(EventType::program,
                    {.text = std::filesystem::read_symlink("/proc/self/exe").string()});
  }

  void on_start(const Operation& operation) override {
    if (!operation.kernel.empty() && !std::exchange(has_run_kernel_, true) && delivery.is_wanted())
      events_.write(EventType::first_kernel, {});
  }

  void on_end(const Operation& /*operation*/) override {
    if (!is_in_child()) delivery.send_urgent();
  }

  // The order in which calls first allocate tells apart those that share a line.
  void on_allocate(const Region& region) override {
    buffers_.push_back(&region);
    if (allocating_calls_.insert(region.origin).second)
      events_.write(EventType::ran, {.places = {region.origin}});
  }

  void on_call(std::string_view function) override {
    if (function == "cudaEventElapsedTime" && !std::exchange(has_told_of_times_, true)) {
      note("The times between events are not real: the simulator does not measure speed");
    }
  }

  void add(const Diagnostic& diagnostic) {
    // What stops a trial run may stop the program too, which is then all that needs saying.
    if (diagnostic.code == Code::inconclusive) return inconclusive_.push_back(diagnostic);
    // What a failed call should have written is garbage, and that is no second mistake.
    if (has_failed_call_ && diagnostic.code == Code::uninitialised) return;
    has_failed_call_ = has_failed_call_ || is_failed_call(diagnostic);
    const std::uint64_t* counter = device_.reporter.counter_of_report();
    const auto [known, is_new] =
        faults_.try_emplace({diagnostic.code, diagnostic.where, diagnostic.severity});
    counter != nullptr ? known->second.counters.push_back(counter) : void(++known->second.reports);
    if (!is_new) return;

    std::vector<Trace> places = diagnostic.others;
    places.insert(places.begin(), diagnostic.where);
    const EventType event = diagnostic.severity == Severity::unsupported ? EventType::not_checked
                            : diagnostic.severity == Severity::suspicion ? EventType::suspicion
                            : diagnostic.severity == Severity::remark    ? EventType::note
                                                                         : EventType::failure;
    events_.write(event, {.topic = spelling_of(diagnostic.code),
                          .places = places,
                          .diagnostic = &diagnostic,
                          .allocation = allocation_in(diagnostic)});
    delivery.add(event == EventType::failure);
    if (event == EventType::not_checked) delivery.send(0);  // the process is about to end
    if (device_.queue.running() == nullptr && !is_in_child()) delivery.send_urgent();
    stop_debugger_at(diagnostic, device_.context);
  }

  Device& device() const { return device_; }

  void finish() {
    if (!has_faulted()) finish_work();
    if (!inconclusive_.empty()) {
      note(fmt::format("{}. That happened to {} in all", inconclusive_[0].detail,
                       counted(inconclusive_.size(), "check")),
           inconclusive_[0].where);
    }
    // A program may end at once when a call fails, or may have failed to free.
    if (!has_faulted() && !has_failed_call_) note_leaks();
    for (const auto& [key, fault] : faults_) {
      std::uint64_t count = fault.reports;
      for (const std::uint64_t* counter : fault.counters) count += *counter;
      events_.write(EventType::count, {.topic = spelling_of(std::get<Code>(key)),
                                       .places = {std::get<Trace>(key)},
                                       .count = count});
    }
  }

  void write_last_words(EventType event, const char* topic) const {
    delivery.add(true);
    std::array<char, 256> text{};
    const Operation* kernel =
        device_.context.progress.in_kernel ? device_.queue.running() : nullptr;
    const std::string_view name = kernel == nullptr ? "host code" : std::string_view(kernel->name);
    name.copy(text.data(), text.size() - 1);
    events_.write_in_signal_handler(event, topic, text.data(), device_.fixed_trace());
  }

  Delivery delivery;
  const pid_t process = getpid();

 private:
  struct Fault {
    std::vector<const std::uint64_t*> counters;  // of the places that are reported only once
    std::uint64_t reports = 0;                   // from other places
  };

  static bool is_failed_call(const Diagnostic& diagnostic) {
    constexpr std::array codes{
        Code::failed_call,    Code::bad_launch, Code::empty_launch, Code::too_many_registers,
        Code::copy_direction, Code::byte_count, Code::capture};
    return diagnostic.severity == Severity::hazard &&
           std::ranges::count(codes, diagnostic.code) > 0;
  }

  // After a kernel's fault, every call fails and does nothing.
  bool has_faulted() const { return device_.queue.sticky_error != cudaSuccess; }

  void finish_work() {
    const Operation* waiting = device_.queue.newest_pending();
    if (waiting == nullptr) return;
    note(fmt::format("The program ends without waiting for {}. It was run here, but on a GPU it "
                     "may not run, and its output may be lost",
                     waiting->name),
         waiting->origin);
    Driver(device_).call("the program's end", [&] { device_.queue.finish_everything(); });
  }

  void note_leaks() {
    std::erase_if(buffers_, [&](const Region* buffer) {
      return !device_.resources.is_alive(as_pointer(buffer->start));
    });
    std::size_t bytes = 0;
    for (const Region* buffer : buffers_) bytes += buffer->size;
    if (bytes == 0) return;
    note(fmt::format("{} of {} {} never freed. This line allocates the first",
                     counted(buffers_.size(), "buffer"),
                     counted(bytes, "byte") + (buffers_.size() > 1 ? " in all" : ""),
                     buffers_.size() > 1 ? "are" : "is"),
         buffers_[0]->origin);
  }

  // The `workbook` program finds a name for the buffer in that line.
  Trace allocation_in(const Diagnostic& diagnostic) const {
    if (!diagnostic.evidence || !diagnostic.evidence->element) return {};
    const Region& region = diagnostic.evidence->element->region;
    return std::ranges::count(buffers_, region.start, &Region::start) > 0 ? region.origin : Trace();
  }

  // The text has no full stop at its end.
  void note(const std::string& text, const Trace& where = {}) const {
    events_.write(EventType::note, {.text = text, .places = {where}});
    delivery.add(false);
  }

  Device& device_;
  EventFile events_;
  std::vector<const Region*> buffers_;
  std::set<Trace> allocating_calls_;
  std::map<std::tuple<Code, Trace, Severity>, Fault> faults_;
  std::vector<Diagnostic> inconclusive_;
  bool has_run_kernel_ = false;
  bool has_told_of_times_ = false;
  bool has_failed_call_ = false;
};

Monitor* monitor = nullptr;

void die_of(int signal, EventType event, const char* topic = "") {
  ReentrancyGuard::is_held = true;
  monitor->write_last_words(event, topic);
  monitor->delivery.send(128 + signal);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

// A signal may come between two warps' turns, when no line is running. So a kernel goes on until
// its work is next counted. A second Ctrl-C does not wait.
void on_interrupt() {
  static volatile std::sig_atomic_t interrupts = 0;
  interrupts = interrupts + 1;
  Context& context = monitor->device().context;
  if (interrupts > 1 || !context.progress.in_kernel) return die_of(SIGINT, EventType::interrupted);
  context.on_excess = on_interrupt;
  context.most_work = 0;
}

bool map_page_at(const void* address) {
  const Address page = getpagesize();
  return mmap(as_pointer(address_of(address) / page * page), page, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

void on_signal(int signal, siginfo_t* cause, void* /*context*/) {
  if (signal == SIGINT) return on_interrupt();
  // A death test makes a copy of the process abort, and passes if it does.
  if (signal == SIGABRT && getpid() != monitor->process && !is_in_child()) {
    std::signal(signal, SIG_DFL);
    return void(raise(signal));
  }
  const bool is_on_device =
      signal == SIGSEGV && monitor->device().is_device_address(cause->si_addr);
  // The process may be an interpreter, with other work to lose.
  if (is_on_device && monitor->delivery.is_wanted() && map_page_at(cause->si_addr)) {
    monitor->write_last_words(EventType::died, "device-pointer");
    return monitor->delivery.send_urgent();
  }
  die_of(signal, EventType::died, is_on_device ? "device-pointer" : "");
}

void handle_signals() {
  static std::array<char, 1 << 17> memory;  // the crash may be the ordinary stack overflowing
  const stack_t stack{memory.data(), 0, memory.size()};
  sigaltstack(&stack, nullptr);
  fixed_host_trace();  // the first one loads the unwinder, which a handler may not do
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (const int signal : {SIGINT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    struct sigaction earlier{};
    sigaction(signal, &action, &earlier);
    // An interpreter that has loaded the simulator keeps its own way with Ctrl-C.
    if (signal == SIGINT && earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
      sigaction(signal, &earlier, nullptr);
  }
}

}  // namespace

void install_monitor(Device& device, const Config& config) {
  monitor = &device.install<Monitor>(device, config);
  device.reporter.set_handler([](const Diagnostic& diagnostic) { monitor->add(diagnostic); });
  if (isatty(STDERR_FILENO) != 0 && config.reporter.empty()) device.install<ProgressLine>();
  setlinebuf(stdout);  // what is printed before a crash is still seen
  handle_signals();
  const auto finish = [](int status, void*) {
    if (!ReentrancyGuard::is_held) monitor->finish();
    monitor->delivery.send(status);
  };
  on_exit(finish, nullptr);
}

}  // namespace sim
