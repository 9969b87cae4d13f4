#include "common/cli/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include "common/support/process.hpp"

namespace tool {

Keyboard::Keyboard() { take_over(); }

Keyboard::~Keyboard() {
  if (original_ && is_there()) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*original_);
}

bool Keyboard::is_there() { return tcgetpgrp(STDIN_FILENO) == getpgrp(); }

void Keyboard::take_over() {
  termios settings{};
  if (!is_there() || tcgetattr(STDIN_FILENO, &settings) != 0) return;
  if (!original_) original_ = settings;
  settings.c_lflag &= ~(ICANON | ECHO);
  settings.c_cc[VMIN] = 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

std::optional<char> Keyboard::key(std::chrono::milliseconds patience) {
  take_over();  // after Ctrl-Z and fg, the shell has put its own settings back
  pollfd input{is_there() ? STDIN_FILENO : -1, POLLIN, 0};
  const int ready = poll(&input, 1, static_cast<int>(patience.count()));
  sys::throw_if_interrupted();
  char letter = 0;
  if (ready <= 0) return std::nullopt;
  if (read(STDIN_FILENO, &letter, 1) != 1) throw sys::Interrupted();  // the terminal has gone
  return letter;
}

}  // namespace tool
