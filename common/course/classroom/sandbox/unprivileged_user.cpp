#include "common/course/classroom/sandbox/unprivileged_user.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace classes {
namespace {

namespace fs = std::filesystem;

// No account has a number from here on, which is the range that systemd keeps for passing use.
unsigned next_user = 61184;

void give_to(unsigned user, const Path& path) {
  if (lchown(path.c_str(), user, user) == 0) return;
  throw std::system_error(errno, std::generic_category(), "only root can grade as another user");
}

}  // namespace

UnprivilegedUser::UnprivilegedUser(const Path& answers) : user_(next_user++) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // a process that detaches itself becomes our child
  copy(answers, home_ / answers.filename(), fs::copy_options::recursive);
  for (const auto& entry : fs::recursive_directory_iterator(home())) give_to(user_, entry);
  give_to(user_, home());
}

UnprivilegedUser::~UnprivilegedUser() {
  for (std::vector<pid_t> left; !(left = sys::children_of(getpid())).empty();) {
    for (const pid_t child : left) kill(child, SIGKILL);
    for (const pid_t child : left) waitpid(child, nullptr, 0);
  }
}

Command UnprivilegedUser::prefix(const Command& environment, int most_processes) const {
  const std::string user = std::to_string(user_);
  // When memory runs out, the kernel is to end these processes and not the one that reports.
  // A judge lifts the limit on files, for the memory that it shares with the runner.
  return Command{"choom", "--adjust=1000", "--"} +
         Command{"prlimit", fmt::format("--nproc={}", most_processes), "--core=0",
                 fmt::format("--fsize={}:", 1 << 30)} +
         Command{"setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs"} +
         Command{"env", "-i", "HOME=" + home().string(), "TMPDIR=" + home().string()} + environment;
}

}  // namespace classes
