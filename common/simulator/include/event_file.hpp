// How a running program tells the `workbook` program what happens: one line of JSON for each event.
// Lines are written at once and to a file of their own, so that neither a crash nor the program's
// output loses them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/simulator/include/trace.hpp"

namespace sim {

class EventFile {
 public:
  struct Details {
    std::string_view kind = {};
    std::string_view topic = {};
    std::string_view text = {};
    std::vector<Trace> places = {};
  };

  // Until then, events go to standard error.
  void open(const std::string& path);

  void write(std::string_view event, const Details& details) const;

  // Allocates nothing. The texts must need no escaping.
  void write_in_signal_handler(const char* event, const char* topic, const char* text,
                               const FixedTrace& place) const;

 private:
  void write_line(std::string_view line) const;

  int file_ = 2;
};

}  // namespace sim
