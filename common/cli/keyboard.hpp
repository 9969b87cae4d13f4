// Single keys from the terminal, with no Enter and no echo.
#pragma once

#include <termios.h>

#include <chrono>
#include <optional>

namespace tool {

class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // False unless the input is a terminal, and this program is in its foreground.
  static bool is_there();

  // Waits that long for one, whether there is a keyboard or not.
  std::optional<char> key(std::chrono::milliseconds patience);

 private:
  void take_over();

  std::optional<termios> original_;
};

}  // namespace tool
