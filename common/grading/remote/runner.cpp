#include "common/grading/remote/runner.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <optional>
#include <thread>
#include <utility>

#include "common/course/runner/channel.hpp"
#include "common/course/runner/functions.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/remote/cuda_calls.hpp"
#include "common/grading/remote/operands.hpp"
#include "common/grading/remote/shared_memory.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"
#include "common/grading/watchdog.hpp"

namespace grading::remote {
namespace {

using namespace runner;

// The runner's other threads are served only during a call, so no work can escape the clock.
class Gate {
 public:
  void open() {
    const std::scoped_lock lock(mutex_);
    ++calls_;
    changed_.notify_all();
  }
  void close() {
    std::unique_lock lock(mutex_);
    --calls_;
    changed_.wait(lock, [&] { return calls_ > 0 || inside_ == 0; });
  }
  void pass(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return calls_ > 0; });
    ++inside_;
    lock.unlock();
    work();
    lock.lock();
    --inside_;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int calls_ = 0;
  int inside_ = 0;
};

void check_alive();

// All that belongs to one pair of a judge and a runner.
struct Connection {
  Bank& bank;
  pid_t process;  // 0 in a copy, whose runner is not its child
  std::array<std::optional<Channel>, channel_count> channels = {};
  std::array<std::atomic<bool>, channel_count> is_served = {true, true};
  std::once_flag serves_callbacks = {};
  std::mutex callback_mutex = {};
  Gate gate = {};

  Channel& open(std::size_t number) {
    std::optional<Channel>& channel = channels[number];
    return channel ? *channel : channel.emplace(bank, number, Channel::End::judge, check_alive);
  }
};

Connection* connection = nullptr;
const char* answer_library = nullptr;
const std::vector<Receiver>* callbacks = nullptr;  // of the present call
HostCoverage coverage;
std::mutex coverage_mutex;
constinit thread_local Channel* own_channel = nullptr;
constinit thread_local const void* own_stack_end = nullptr;

sim::FixedTrace trace_of(const Calls& calls) {
  sim::FixedTrace trace{};
  for (std::size_t i = 0; i < calls.size() && calls[i] != 0; ++i) trace[i] = frame_at(calls[i]);
  return trace;
}

void check_alive() {
  const Ending& ending = connection->bank.state.ending;
  const bool is_gone =
      connection->process != 0 && waitpid(connection->process, nullptr, WNOHANG) != 0;
  const Ending::Cause cause = ending.cause;
  if (cause == Ending::Cause::none && !is_gone) return;
  const Calls calls = ending.calls;
  const TraceScope scope(trace_of(calls));
  if (cause == Ending::Cause::signal) {
    if (const std::string overrun = LentMemory::overrun_at(ending.address); !overrun.empty())
      report_last_words(sim::EventType::died, topic::crash.c_str(), overrun.c_str());
    report_crash(ending.signal, ending.address);
  }
  if (cause == Ending::Cause::stall) report_stall();
  if (cause == Ending::Cause::killed)
    backend::leave_sample(sim::ChildStatus::inconclusive, sim::reason_when_killed);
  report_last_words(sim::EventType::died,
                    (cause == Ending::Cause::exit ? topic::exit : topic::crash).c_str(),
                    cause == Ending::Cause::exit
                        ? "the code calls exit(), which ends the test before it has an answer"
                        : "the program ends before the tests are done");
}

[[noreturn]] void report_bad_message() {
  report_last_words(sim::EventType::died, topic::crash.c_str(),
                    "the program damages its connection to the grader");
}

// Reads the runner's state, and keeps its trace until the end of the scope.
class StateScope {
 public:
  explicit StateScope(Message& message) : StateScope(message.get<HostState>(), message) {}

 private:
  StateScope(const HostState& state, Message& message) : trace_(trace_of(state.calls)) {
    constexpr std::size_t most_remembered = 1 << 14;
    constexpr std::uint64_t most_work = 1ULL << 32;
    for (std::set<std::uint64_t>* all : {&coverage.blocks, &coverage.constants}) {
      const auto news = message.get<std::vector<std::uint64_t>>();
      const std::scoped_lock lock(coverage_mutex);
      if (all->size() < most_remembered) all->insert(news.begin(), news.end());
    }
    own_stack_end = state.stack_end;
    backend::count_host_work(std::min(state.work, most_work), state.has_news != 0);
  }

  TraceScope trace_;
};

template <typename Event>
Event with_own_address(Event event) {
  event.address = sim::address_of(operand(sim::as_pointer(event.address)));
  return event;
}

void observe_event(Message& request) {
  using namespace sim::host;
  const auto index = request.get<std::size_t>();
  if (index == Event(Swap()).index())
    return backend::observe(with_own_address(request.get<Swap>()));
  if (index == Event(Poll()).index())
    return backend::observe(with_own_address(request.get<Poll>()));
  if (index == Event(Free()).index()) {
    const auto [start, bytes] = request.get<Free>();
    return backend::observe(Free{operand(start), bytes});
  }
  auto bad = request.get<BadIndex>();
  const auto type = request.get<std::string>();
  bad.array_type = type.c_str();
  backend::observe(bad);
}

void serve_thread(std::size_t number);

void respond(Message& request) {
  if (request.kind == Kind::thread_starts) {
    const auto number = request.get<std::size_t>();
    if (number >= channel_count || connection->is_served[number].exchange(true)) throw BadMessage();
    return std::thread(serve_thread, number).detach();
  }
  Message reply;
  if (request.kind == Kind::host_accesses) {
    for (const auto& [access, calls] : request.get<std::vector<PlacedAccess>>()) {
      const TraceScope scope(trace_of(calls));
      backend::observe(with_own_address(access));
    }
    return own_channel->send(reply);
  }
  const StateScope state(request);
  if (request.kind == Kind::cuda_call) {
    make_cuda_call(request, reply);
  } else if (request.kind == Kind::callback) {
    const auto number = request.get<std::size_t>();
    if (callbacks == nullptr || number >= callbacks->size()) throw BadMessage();
    (*callbacks)[number](request, reply);
  } else if (request.kind == Kind::host_event) {
    observe_event(request);
  } else if (request.kind == Kind::unsupported) {
    backend::exit_unsupported(request.get<std::string>().substr(0, 100));
  } else if (request.kind != Kind::progress) {
    throw BadMessage();
  }
  connection->bank.state.is_capturing = backend::is_capturing();
  own_channel->send(reply);
}

void serve_thread(std::size_t number) try {
  own_channel = &connection->open(number);
  for (Message request; (request = own_channel->receive()).kind != Kind::thread_ends;)
    connection->gate.pass([&] { respond(request); });
  // The runner may give the channel to another thread as soon as it has this reply.
  connection->is_served[number] = false;
  own_channel->send(Message());
} catch (...) {
  report_bad_message();
}

Message serve_until_reply() try {
  for (;;) {
    Message message = own_channel->receive();
    if (message.kind == Kind::reply) return message;
    respond(message);
  }
} catch (const BadMessage&) {
  report_bad_message();
}

// CUDA runs host functions on threads of its own, which share one channel.
Message on_some_channel(const std::function<Message()>& exchange) {
  if (own_channel != nullptr) return exchange();
  const std::scoped_lock lock(connection->callback_mutex);
  own_channel = &connection->open(callback_channel);
  Message reply = exchange();
  own_channel = nullptr;
  return reply;
}

void connect(std::size_t bank, pid_t process) {
  connection = new Connection{shared::control().banks.at(bank), process};
  own_channel = &connection->open(main_channel);
}

}  // namespace

void start(const std::string& program, const std::string& answer, bool must_confine) {
  answer_library = strdup(answer.c_str());
  shared::control().is_timed = !backend::is_simulator;
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  const std::string search_path =
      std::string("LD_LIBRARY_PATH=") + (libraries == nullptr ? "" : libraries);
  const std::array environment{search_path.c_str(), static_cast<const char*>(nullptr)};
  const int most_files = static_cast<int>(std::min(sysconf(_SC_OPEN_MAX), 256L));
  const pid_t process = fork();
  if (process < 0) give_up("this machine cannot start another process");
  if (process == 0) {
    dup2(shared_file(), shared::file);
    fcntl(shared::file, F_SETFD, 0);
    for (int file = shared::file + 1; file < most_files; ++file) close(file);
    execle(program.c_str(), program.c_str(), answer.c_str(), must_confine ? "confined" : "trusted",
           nullptr, environment.data());
    _exit(127);
  }
  connect(0, process);
  const Watchdog watchdog(/*is_tiny=*/true);
  connection->gate.open();
  const auto problem = serve_until_reply().get<std::string>();
  connection->gate.close();
  if (!problem.empty()) give_up(problem);
}

bool is_started() { return connection != nullptr; }

void wake() {
  if (is_started() && !backend::is_simulator) ask(Message(Kind::read));
}

void with_copy(const std::function<void(const std::function<void()>&)>& fork) {
  const SharedSnapshot snapshot;
  if (!is_started()) return fork([] {});
  std::destroy_at(&shared::control().banks[1].state);
  std::construct_at(&shared::control().banks[1].state);
  tell(Message(Kind::start_copy));
  fork([] { connect(1, 0); });
  ask(Message(Kind::end_copy));
}

const HostCoverage& host_coverage() { return coverage; }

sim::Frame frame_at(std::uint64_t offset_in_answer) {
  return {.address = offset_in_answer, .library = answer_library};
}

Message ask(const Message& request) {
  return on_some_channel([&] {
    own_channel->send(request);
    try {
      // A thread may start at any time, but it is not served yet.
      for (Message message;; respond(message)) {
        message = own_channel->receive();
        if (message.kind == Kind::reply) return message;
        if (message.kind != Kind::thread_starts) throw BadMessage();
      }
    } catch (const BadMessage&) {
      report_bad_message();
    }
  });
}

void tell(const Message& request) {
  if (!is_started()) return;
  on_some_channel([&] {
    own_channel->send(request);
    return Message();
  });
}

void expect_host_functions() {
  std::call_once(connection->serves_callbacks, [] { tell(Message(Kind::serve_callbacks)); });
}

void run_host_function(const Message& request) {
  on_some_channel([&] {
    own_channel->send(request);
    return serve_until_reply();
  });
}

const void* stack_end() { return own_stack_end; }

}  // namespace grading::remote

runner::Message runner::call_in_runner(const OutgoingCall& call) {
  using namespace grading::remote;
  struct Scope {
    const std::vector<Receiver>* outer;
    ~Scope() {
      connection->gate.close();
      callbacks = outer;
    }
  } const scope{std::exchange(callbacks, &call.callbacks)};
  connection->gate.open();
  own_channel->send(call.message);
  Message reply = serve_until_reply();
  const StateScope state(reply);
  switch (reply.get<Outcome>()) {
    case Outcome::returned:
      return reply;
    case Outcome::out_of_memory:
      throw std::bad_alloc();
    case Outcome::threw_text:
      throw std::runtime_error(reply.get<std::string>().substr(0, 2000));
    case Outcome::undefined:
      grading::fail({topic::signature, "the file does not define a function that the tests call"});
    default:
      throw Outcome::threw_other;  // NOLINT(bugprone-std-exception-baseclass): as the answer did
  }
}
