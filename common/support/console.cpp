#include "common/support/console.hpp"

#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "common/support/process.hpp"

namespace sys {
namespace {

// A reader such as `head` has seen enough.
bool is_closed_pipe(const std::exception& error) {
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  return failure != nullptr && failure->code() == std::errc::broken_pipe;
}

}  // namespace

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\x1b[K%s", text.c_str());
}

int exit_status_of(const std::function<int()>& body, const char* when_stopped) {
  const auto with_cleanup = [&] {
    const CleanupProcess cleanup;
    return body();
  };
  return exit_status_without_cleanup(with_cleanup, when_stopped);
}

int exit_status_without_cleanup(const std::function<int()>& body, const char* when_stopped) try {
  stop_on_interrupt();
  const int status = body();
  throw_if_interrupted();
  return status;
} catch (const Interrupted&) {
  std::fprintf(stderr, "\n%s", when_stopped);
  return stopped_by_user;
} catch (const std::exception& error) {
  show_progress("");
  if (is_closed_pipe(error)) return stopped_by_user;
  std::fprintf(stderr, "workbook: %s\n", error.what());
  return wrong_command_or_faulty_machine;
}

}  // namespace sys
