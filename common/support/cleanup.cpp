#include "common/support/cleanup.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

namespace sys {
namespace {

pid_t cleanup_process = 0;
int cleanup_socket = -1;

// A message is + or -, and then a folder's absolute path or a process's id.
void tell_cleanup(char change, const std::string& entry) {
  const std::string message = change + entry;
  if (cleanup_socket >= 0) send(cleanup_socket, message.data(), message.size(), MSG_NOSIGNAL);
}

void kill_tree(pid_t process) {
  kill(process, SIGSTOP);  // so that it starts nothing new, and its children stay its own
  for (const pid_t child : children_of(process)) kill_tree(child);
  kill(-process, SIGKILL);
  kill(process, SIGKILL);
}

[[noreturn]] void wait_and_clean_up(int socket) {
  // A signal for the command's group or name must not end this too, and a reader of the command's
  // output must not wait for it.
  setsid();
  prctl(PR_SET_NAME, "cleanup");
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != socket) close(stream);
  }
  std::set<std::string> entries;
  std::array<char, PATH_MAX + 1> message{};
  for (ssize_t size = 0; (size = recv(socket, message.data(), message.size(), 0)) > 0;) {
    const std::string entry(message.data() + 1, size - 1);
    if (message[0] == '+') entries.insert(entry);
    if (message[0] == '-') entries.erase(entry);
  }
  for (const std::string& entry : entries) {
    if (!entry.starts_with('/')) kill_tree(std::stoi(entry));
  }
  std::error_code ignored;
  for (const std::string& entry : entries) {
    if (entry.starts_with('/')) std::filesystem::remove_all(entry, ignored);
  }
  _exit(0);
}

}  // namespace

CleanupProcess::CleanupProcess() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0)
    cleanup_process = fork();
  else
    cleanup_process = -1;
  if (cleanup_process < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  close(ends[cleanup_process == 0 ? 0 : 1]);
  if (cleanup_process == 0) wait_and_clean_up(ends[1]);
  cleanup_socket = ends[0];
}

CleanupProcess::~CleanupProcess() {
  close(std::exchange(cleanup_socket, -1));
  waitpid(cleanup_process, nullptr, 0);
}

CleanupEntry::CleanupEntry(const std::filesystem::path& folder) : text_(absolute(folder)) {
  tell_cleanup('+', text_);
}

CleanupEntry::CleanupEntry(pid_t process) : text_(std::to_string(process)) {
  tell_cleanup('+', text_);
}

CleanupEntry::~CleanupEntry() { tell_cleanup('-', text_); }

std::vector<pid_t> children_of(pid_t parent) {
  const std::string wanted = "PPid:\t" + std::to_string(parent);
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (pid == 0 || pid == cleanup_process) continue;
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line == wanted) children.push_back(pid);
    }
  }
  return children;
}

}  // namespace sys
