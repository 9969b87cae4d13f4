#include "common/tool/exit_status.hpp"

#include <cstdio>
#include <system_error>

#include "common/support/process.hpp"
#include "common/tool/terminal.hpp"

namespace tool {
namespace {

// A reader such as `head` has seen enough.
bool is_closed_pipe(const std::exception& error) {
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  return failure != nullptr && failure->code() == std::errc::broken_pipe;
}

}  // namespace

int exit_status_of(const std::function<int()>& body, const char* when_stopped) try {
  const sys::CleanupProcess cleanup;
  sys::stop_on_interrupt();
  const int status = body();
  sys::throw_if_interrupted();
  return status;
} catch (const sys::Interrupted&) {
  std::fprintf(stderr, "\n%s", when_stopped);
  return interrupted;
} catch (const std::exception& error) {
  show_progress("");
  if (is_closed_pipe(error)) return interrupted;
  std::fprintf(stderr, "workbook: %s\n", error.what());
  return wrong_command_or_faulty_machine;
}

}  // namespace tool
