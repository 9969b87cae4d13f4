#include "common/simulator/include/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>

#include "common/simulator/include/diagnostic.hpp"

namespace sim {
namespace {

// The child says how it ended here. Any code in it could have chosen its exit status.
struct Ending {
  std::optional<ChildStatus> status;
  std::array<char, 256> reason = {};
};

Ending* own_ending = nullptr;  // only in a child

[[noreturn]] void be_child(const std::function<ChildStatus()>& body) try {
  end_child(body());
} catch (const Unsupported& unsupported) {
  end_child(ChildStatus::inconclusive, "the simulator does not support " + unsupported.what);
} catch (const std::bad_alloc&) {
  end_child(ChildStatus::inconclusive, "this machine has too little memory");
} catch (const std::exception& error) {
  end_child(ChildStatus::inconclusive, fmt::format("of an error: {}", error.what()));
} catch (...) {
  end_child(ChildStatus::inconclusive, "of an unknown error");
}

}  // namespace

ChildOutcome run_in_child(const std::function<ChildStatus()>& body) {
  auto& ending = fresh_record<Ending>();
  const pid_t child = fork();
  if (child < 0) return {ChildStatus::inconclusive, "this machine cannot start another process"};
  if (child == 0) {
    own_ending = &ending;
    be_child(body);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (ending.status) return {*ending.status, ending.reason.data()};
  return {ChildStatus::inconclusive,
          !WIFSIGNALED(status) ? "it ended before it was done"
          : WTERMSIG(status) == SIGKILL
              ? reason_when_killed
              : fmt::format("it was ended by a signal ({})", strsignal(WTERMSIG(status)))};
}

bool is_in_child() { return own_ending != nullptr; }

void end_child(ChildStatus status, std::string_view reason) {
  reason.copy(own_ending->reason.data(), own_ending->reason.size() - 1);
  own_ending->status = status;
  _exit(EXIT_SUCCESS);
}

void detach_child() {
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), output);
  for (const int signal : {SIGINT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    std::signal(signal, SIG_DFL);
}

void* share_with_children(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

}  // namespace sim
