// What is wrong with a program, and who is told.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "common/simulator/include/codes.hpp"
#include "common/simulator/include/participant.hpp"
#include "common/simulator/include/region.hpp"

namespace sim {

enum class Severity {
  suspicion,    // legal as long as the value is thrown away; it explains a wrong answer
  remark,       // legal, and seldom meant; a grade counts it as a hazard
  hazard,       // wrong, though a GPU may carry on
  fatal,        // a GPU would give no answer, or none in time
  unsupported,  // valid CUDA that the simulator cannot run
};

// Something more that the evidence shows.
enum class Note {
  none,
  graph_keeps_pointers,
  pack_ends_outside,
  surplus_threads,
  fragment_takes_tile,
  copy_on_other_stream,
  nothing_is_shared,
  flag_is_plain,
  lock_lacks_fences,
  copy_is_in_flight,
  copy_is_not_awaited,
  copy_is_tied_to_barrier,
  wait_leaves_copy_out,
  fragment_needs_syncwarp,
  load_needs_wait,
  receiver_is_busy,
  phase_never_ends,
  wait_had_old_parity,
  store_needs_wait,
  product_needs_wait,
  write_needs_proxy_fence,
  read_needs_proxy_fence
};

// What garbage has gone on to do.
enum class Consequence { none, branch, address, result, printed };

#define PROBLEM(name, severity, code, sentence) name,
enum class Problem {
#include "common/simulator/include/problems.hpp"
};
#undef PROBLEM

struct Element {
  Region region;
  Address address = 0;
  std::size_t bytes = 1;
};

struct Evidence {
  Problem problem;
  std::vector<Participant> participants;
  std::optional<Element> element = {};
  std::array<std::uint64_t, 3> numbers = {};
};

// message_of() in wording.hpp turns this into sentences.
struct Diagnostic {
  Severity severity;
  Code code;
  std::string detail;  // an assertion's condition; or, with no evidence, why a call is wrong
  Trace where;
  std::vector<Trace> others = {};  // the other places, where there are any
  Note note = Note::none;
  std::optional<Evidence> evidence = {};  // from a check
  Consequence consequence = Consequence::none;
};

// With the severity and the code of its problem.
Diagnostic diagnose(Evidence evidence, Trace where, std::vector<Trace> others = {},
                    Note note = Note::none);

// Thrown at valid CUDA that the simulator cannot run. `what` continues
// "the simulator does not support ".
struct Unsupported {
  std::string what;
  Trace where = {};
};

class Reporter {
 public:
  using Handler = std::function<void(const Diagnostic&)>;

  explicit Reporter(Handler handler) : handler_(std::move(handler)) {}

  // Returns the one that it replaces.
  Handler set_handler(Handler handler) { return std::exchange(handler_, std::move(handler)); }
  void report(const Diagnostic& diagnostic) {
    const bool is_hazard =
        diagnostic.severity == Severity::hazard || diagnostic.severity == Severity::fatal;
    has_other_hazard_ = has_other_hazard_ || (is_hazard && diagnostic.code != Code::uninitialised &&
                                              diagnostic.consequence == Consequence::none);
    auto cause = causes_.find({diagnostic.code, diagnostic.where});
    if (cause == causes_.end() && !diagnostic.others.empty())
      cause = causes_.find({diagnostic.code, diagnostic.others[0]});
    handler_(cause == causes_.end() ? diagnostic : cause->second);
    counter_ = nullptr;
  }
  // Gives the cause of something that another check may go on to find, with that place on either
  // side.
  void report_instead(Code code, const Trace& where, const Diagnostic& cause) {
    causes_.try_emplace({code, where}, cause);
  }
  bool has_hazard_other_than_garbage() const { return has_other_hazard_; }

  // True once for each code and place. Ask before spending time on a report's text.
  bool is_first(Code code, const void* place) {
    std::uint64_t& count = seen_[{place, code}];
    if (count == 0) counter_ = &count;
    return count++ == 0;
  }
  // For the handler: counts the occurrences that will go unreported too. Null if all are reported.
  const std::uint64_t* counter_of_report() const { return counter_; }
  void forget() {
    seen_.clear();
    causes_.clear();
    has_other_hazard_ = false;
  }

 private:
  Handler handler_;
  const std::uint64_t* counter_ = nullptr;
  std::map<std::pair<const void*, Code>, std::uint64_t> seen_;
  std::map<std::pair<Code, Trace>, Diagnostic> causes_;
  bool has_other_hazard_ = false;
};

}  // namespace sim
