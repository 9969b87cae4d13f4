// Does what the judge asks for.
#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "common/course/runner/channel.hpp"
#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

Message outcome_of(const Receiver& function, Message& arguments) try {
  Message outcome(Kind::reply, Outcome::returned);
  function(arguments, outcome);
  return outcome;
} catch (const std::bad_alloc&) {
  return Message(Kind::reply, Outcome::out_of_memory);
} catch (const std::exception& error) {
  return Message(Kind::reply, Outcome::threw_text, std::string_view(error.what()));
} catch (const char* text) {
  return Message(Kind::reply, Outcome::threw_text, std::string_view(text));
} catch (...) {
  return Message(Kind::reply, Outcome::threw_other);
}

Message call_function(Message& request) {
  const auto function = functions_of_answer().find(request.get<std::string>());
  update_filter();
  count_host_code(true);
  const Message outcome = function == functions_of_answer().end()
                              ? Message(Kind::reply, Outcome::undefined)
                              : outcome_of(function->second, request);
  count_host_code(false);
  std::fflush(stdout);
  Message reply = with_state(Kind::reply, {});
  reply.append(outcome.bytes.data(), outcome.bytes.size());
  return reply;
}

template <typename... Parameters>
Message call_host_function(Message& request) {
  Message reply;
  is_in_host_function = true;
  call_with<Parameters...>(request.get<void (*)(Parameters...)>(), request, reply,
                           [](Message& from, auto type) { return read_argument(from, type); });
  is_in_host_function = false;
  return reply;
}

Message read_memory(Message& request) {
  Message reply;
  while (request.has_more()) {
    const auto [start, bytes] = request.get<Range>();
    reply.append(start, bytes);
  }
  return reply;
}

bool is_mapped(sim::Address address) {
  unsigned char is_resident = 0;
  return mincore(sim::as_pointer(address - address % getpagesize()), 1, &is_resident) == 0;
}

pid_t copy = 0;

// The copy has no time to say why it ends if it calls _exit, or is killed.
void on_end_of_copy(int /*signal*/) {
  siginfo_t how{};
  waitid(P_PID, copy, &how, WEXITED | WNOHANG | WNOWAIT);
  const bool is_killed = copy < 0 || (how.si_code == CLD_KILLED && how.si_status == SIGKILL);
  Bank& bank = shared::control().banks[1];
  auto none = Ending::Cause::none;
  bank.state.ending.cause.compare_exchange_strong(
      none, is_killed ? Ending::Cause::killed : Ending::Cause::vanished);
  Channel::rouse_judge(bank);
}

// The runner may send no signal but this one, which other processes ignore.
constexpr int signal_to_end = SIGURG;

void start_copy() {
  std::signal(SIGCHLD, on_end_of_copy);
  std::signal(signal_to_end, _exit);
  copy = fork();
  if (copy < 0) on_end_of_copy(0);
  if (copy != 0) return;
  std::signal(SIGCHLD, SIG_DFL);
  use_bank(1);
  watch_for_endings();
  serve(main_channel);
}

void end_copy() {
  if (copy <= 0) return;
  kill(copy, signal_to_end);
  while (waitpid(copy, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

std::map<std::string, Receiver>& functions_of_answer() {
  static auto& functions = *new std::map<std::string, Receiver>;
  return functions;
}

void handle(Message& request, const std::function<void(const Message&)>& send) {
  switch (request.kind) {
    case Kind::call_function:
      return send(call_function(request));
    case Kind::host_function:
      return send(call_host_function<void*>(request));
    case Kind::stream_callback:
      return send(call_host_function<cudaStream_t, cudaError_t, void*>(request));
    case Kind::read:
      return send(read_memory(request));
    case Kind::write: {
      void* target = request.get<void*>();
      return request.take(target, request.bytes.size() - request.taken);
    }
    case Kind::is_mapped:
      return send(Message(Kind::reply, is_mapped(request.get<sim::Address>())));
    case Kind::protect: {
      const auto pages = request.get<Range>();
      return shared::protect(pages, request.get<bool>());
    }
    case Kind::serve_callbacks:
      return std::thread(serve, callback_channel, nullptr).detach();
    case Kind::start_copy:
      return start_copy();
    case Kind::end_copy:
      end_copy();
      return send(Message());
    default:
      throw BadMessage();
  }
}

}  // namespace runner
