// How a running program tells the program that started it what happens: one line of JSON for each
// event. Lines are written at once and to a file of their own, so that neither a crash nor the
// program's output loses them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/simulator/include/diagnostic.hpp"

namespace sim {

enum class EventType {
  // What has been found. Each has a topic, a text and places.
  failure,    // of any kind of check; outside a test, a hazard
  suspicion,  // may explain a later failure
  note,
  not_checked,

  // Why the program ends early, and where.
  died,
  interrupted,
  too_slow,

  // From a program with no tests.
  count,  // how many times the hazard of this topic and place has happened

  // From a program of tests.
  test,
  large_test,
  new_case,
  sample,
  inconclusive_sample,
  passed,
  done,
  ran,  // the places have run for the first time

  // From one of many processes.
  program,  // the text is its file
  first_kernel
};

class EventFile {
 public:
  struct Details {
    std::string_view kind = {};  // of check
    std::string_view topic = {};
    std::string_view text = {};
    std::vector<Trace> places = {};
    std::uint64_t count = 0;
    const Diagnostic* diagnostic = nullptr;  // in place of a text, for the reader to put into words
    Trace allocation = {};                   // of its buffer, if that has no name in the code
  };

  // Until then, events go to standard error.
  void open(const std::string& path);

  void write(EventType type, const Details& details) const;

  // Allocates nothing. The texts must need no escaping.
  void write_in_signal_handler(EventType type, const char* topic, const char* text,
                               const FixedTrace& place) const;

 private:
  void write_line(std::string_view line) const;

  int file_ = 2;
};

// A Trace, as the reader of an event has it. Innermost call first: in a kernel, and then on the
// host.
struct CallStack {
  // Calls in a row that are in one file of machine code.
  struct HostCalls {
    std::string library;  // empty for the program
    std::vector<std::uintptr_t> addresses = {};
  };

  std::vector<std::pair<std::string, int>> lines;
  std::vector<HostCalls> host = {};

  bool empty() const { return lines.empty() && host.empty(); }
};

struct Event {
  EventType type;
  std::string text = {};
  std::string topic = {};
  std::string kind = {};
  std::vector<CallStack> places = {};
  std::uint64_t count = 0;
  std::optional<Diagnostic> diagnostic = {};  // only what message_of() needs
  CallStack allocation = {};
};

// None if there is no such file. A line that is not an event, as when it was cut short, is left
// out.
std::vector<Event> read_events(const std::string& path);

}  // namespace sim
