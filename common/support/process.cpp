#include "common/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace sys {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds check_interval{100};

std::atomic<bool> interrupted = false;
std::atomic<pid_t> child_to_signal = 0;
std::atomic<bool> runs_one_at_a_time = false;
std::mutex one_program;

std::vector<char*> c_strings(const Command& words) {
  std::vector<char*> strings;
  for (const std::string& word : words) strings.push_back(const_cast<char*>(word.c_str()));
  strings.push_back(nullptr);
  return strings;
}

// We read what tools print, so it must not be translated. Their temporary files go into a folder of
// ours, because a tool that is killed cannot remove them.
Command tool_environment(const Path& temporary) {
  Command variables{"LC_ALL=C", "TMPDIR=" + temporary.string()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    const std::string_view name = text.substr(0, text.find('='));
    if (name != "LC_ALL" && name != "LANGUAGE" && name != "TMPDIR") variables.emplace_back(text);
  }
  return variables;
}

// With an `output` descriptor the child gets a process group of its own, and no input.
pid_t spawn(const Command& command, const Path& folder, char** environment, int output = -1) {
  const std::vector<char*> arguments = c_strings(command);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  if (output >= 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  }
  return pid;
}

int wait_for(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

// Leaves the child unreaped, so that its id still names its process group.
bool has_ended(pid_t pid) {
  siginfo_t info{};
  waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid != 0;
}

// An address-space limit is of no use here: CUDA and the simulator reserve far more than they use.
std::size_t resident_bytes(pid_t group) {
  std::size_t pages = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (pid == 0 || getpgid(pid) != group) continue;
    std::size_t reserved = 0;
    std::size_t resident = 0;
    std::ifstream(entry.path() / "statm") >> reserved >> resident;
    pages += resident;
  }
  return pages * sysconf(_SC_PAGESIZE);
}

// Collects the child's output until it ends or passes a limit.
Ending supervise(pid_t pid, int pipe, const Limits& limits, const std::stop_token& stop,
                 std::string& output) {
  const auto deadline = Clock::now() + limits.time;
  auto next_check = Clock::now() + check_interval;
  std::array<char, 1 << 16> buffer{};
  while (!interrupted && !stop.stop_requested()) {
    const bool ended = has_ended(pid);
    pollfd readable{pipe, POLLIN, 0};
    const bool ready = poll(&readable, 1, ended ? 0 : int{check_interval.count()}) > 0;
    const ssize_t count = ready ? read(pipe, buffer.data(), buffer.size()) : 0;
    if (count > 0) {
      output.append(buffer.data(), count);
    } else if (ended) {
      break;
    } else if (ready) {
      poll(nullptr, 0, 1);  // it has closed its output, and is about to end
    }
    if (output.size() > limits.output_bytes) return Ending::too_much_output;
    if (Clock::now() < next_check) continue;
    if (Clock::now() > deadline) return Ending::out_of_time;
    if (limits.memory_bytes != unlimited && resident_bytes(pid) > limits.memory_bytes) {
      return Ending::out_of_memory;
    }
    next_check = Clock::now() + check_interval;
  }
  return Ending::exited;
}

struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) close(end);
  }
  std::array<int, 2> ends{};
};

}  // namespace

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Outcome run(const Command& command, const Path& folder, const Limits& limits,
            const std::stop_token& stop) {
  std::unique_lock turn(one_program, std::defer_lock);
  if (runs_one_at_a_time) turn.lock();
  throw_if_interrupted();
  const ScratchFolder temporary;
  Pipe pipe;
  const pid_t pid =
      spawn(command, folder, c_strings(tool_environment(temporary.path())).data(), pipe.ends[1]);
  const CleanupEntry cleanup(pid);
  close(std::exchange(pipe.ends[1], -1));

  Outcome outcome;
  outcome.ending = supervise(pid, pipe.ends[0], limits, stop, outcome.output);
  kill(-pid, SIGKILL);
  const int status = wait_for(pid);
  throw_if_interrupted();
  outcome.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (outcome.ending == Ending::exited && WIFSIGNALED(status)) outcome.ending = Ending::signalled;
  return outcome;
}

void run_one_at_a_time() { runs_one_at_a_time = true; }

std::string output_of(const Command& command, const Path& folder) {
  Outcome outcome = run(command, folder);
  if (!outcome.succeeded()) throw std::runtime_error(command[0] + " failed:\n" + outcome.output);
  return std::move(outcome.output);
}

int run_attached(const Command& command, const Path& folder, bool passes_on_signals) {
  const pid_t child = spawn(command, folder, environ);
  const CleanupEntry cleanup(child);
  if (passes_on_signals) child_to_signal = child;
  const int status = wait_for(child);
  child_to_signal = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Path find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const std::string& folder : split(path != nullptr ? path : "", ':')) {
    const Path candidate = Path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0) return std::filesystem::absolute(candidate);
  }
  return {};
}

void stop_on_interrupt() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* sender, void*) {
    interrupted = true;
    // The terminal's own Ctrl-C has reached the child already.
    if (const pid_t child = child_to_signal; child != 0 && sender->si_code == SI_USER)
      kill(child, signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaction(signal, &action, nullptr);
}

void forget_interrupt() { interrupted = false; }

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace sys
