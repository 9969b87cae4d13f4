// workbook-sandbox-init PROCESSES MEGABYTES FILE COMMAND...
//
// The first process in a sandbox. It runs the command, holds everything in the sandbox to the
// limits, and then prints one JSON object: how the command ended, and the FILE that it wrote.
// That is the only way out, so no folder of the host's has to be writable.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "common/course/judge/result.hpp"
#include "common/support/excerpts.hpp"
#include "common/support/process.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr rlim_t largest_file = 1 << 30;
constexpr std::uintmax_t largest_result = 1 << 20;

// The limit that has been passed, if any. Here /proc lists the sandbox's processes and no others.
std::string limit_passed(long most_processes, long most_megabytes) {
  long threads = 0;
  long kilobytes = 0;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().c_str()[0]) == 0) continue;
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with("VmRSS:")) kilobytes += std::stol(line.substr(6));
      if (line.starts_with("Threads:")) threads += std::stol(line.substr(8));
    }
    if (threads > most_processes) {
      return fmt::format("starts more than {} processes and threads", most_processes);
    }
  }
  if (kilobytes / 1024 <= most_megabytes) return "";
  return fmt::format("uses more than {} MB of memory", most_megabytes);
}

void set_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  setrlimit(resource, &limit);
}

void seal(long most_processes) {
  // The kernel already keeps signals from a first process. This keeps debuggers from it too.
  prctl(PR_SET_DUMPABLE, 0);
  set_limit(RLIMIT_CORE, 0);
  // This binds the compilers. A judge lifts it for the memory that it shares with the runner.
  rlimit files{};
  getrlimit(RLIMIT_FSIZE, &files);
  files.rlim_cur = std::min<rlim_t>(largest_file, files.rlim_max);
  setrlimit(RLIMIT_FSIZE, &files);
  // A stop between two counts. It is generous, since older kernels count all of a user's processes.
  set_limit(RLIMIT_NPROC, 4096 + most_processes);
}

// Another thread of the parent may have had a grade file open when it started this process.
void keep_files_from_children() {
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    const int file = std::stoi(entry.path().filename());
    if (file > STDERR_FILENO) fcntl(file, F_SETFD, FD_CLOEXEC);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 5) throw std::runtime_error("this program is started by ./workbook class");
  const long processes = std::stol(argv[1]);
  const long megabytes = std::stol(argv[2]);
  const sys::Path file = argv[3];
  // Anywhere else, kill(-1) would end all of the user's programs.
  const bool in_sandbox = getpid() == 1;
  keep_files_from_children();
  if (in_sandbox) seal(processes);

  auto pending = std::async(std::launch::async, [&] {
    return sys::run(sys::Command(argv + 4, argv + argc), ".", {.time = 365 * 24h});
  });
  std::string limit;
  while (in_sandbox && limit.empty() && pending.wait_for(100ms) == std::future_status::timeout) {
    limit = limit_passed(processes, megabytes);
  }
  if (in_sandbox) kill(-1, SIGKILL);
  const sys::Outcome outcome = pending.get();

  const bool wrote = is_regular_file(symlink_status(file)) && file_size(file) <= largest_result;
  fmt::print("{}",
             tool::json_text({{"limit", limit},
                              {"status", outcome.ending == sys::Ending::exited ? outcome.code : -1},
                              {"output", sys::last_lines(outcome.output, 10)},
                              {"file", wrote ? sys::read_file(file) : ""}}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
