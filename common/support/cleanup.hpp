// Cleans up after a command that is killed, and so runs no destructors.
//
// A small process of its own is told about each child process and scratch folder. It sees this
// process end, however that happens, and then removes whatever is still listed.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace sys {

// Create one at the start of main(), before there are threads. Without one, nothing is listed.
class CleanupProcess {
 public:
  CleanupProcess();
  CleanupProcess(const CleanupProcess&) = delete;
  CleanupProcess& operator=(const CleanupProcess&) = delete;
  ~CleanupProcess();
};

// Lists a folder, or a process with all that it starts, until the end of the scope.
class CleanupEntry {
 public:
  explicit CleanupEntry(const std::filesystem::path& folder);
  explicit CleanupEntry(pid_t process);
  CleanupEntry(const CleanupEntry&) = delete;
  CleanupEntry& operator=(const CleanupEntry&) = delete;
  ~CleanupEntry();

 private:
  std::string text_;
};

// The cleanup process is not among them.
std::vector<pid_t> children_of(pid_t parent);

}  // namespace sys
