// An answer from a folder of correct ones, changed a little, and what the grader must say of it.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <string>

#include "common/course/judge/grader.hpp"

namespace corpus {

const tool::Catalog& catalog();
const tool::Machine& machine();

// Where each case's verdict is kept.
tool::Path verdict_folder();

class Answer {
 public:
  // `folder` is relative to the workbook's root. With none, this is the exercise's base.
  explicit Answer(const std::string& exercise, const tool::Path& folder = {});

  // `before` must occur exactly once.
  Answer& change(const std::string& before, const std::string& after);
  Answer& change_all(const std::string& before, const std::string& after);
  Answer& replace_with(std::string text);
  Answer& include(const std::string& header);
  Answer& save_as_utf_16();

  // The first failure is of this kind and topic, on the simulator or in the build. If `line` is
  // given, the explanation points at a line that holds it.
  Answer& fails(const std::string& kind, const std::string& topic, const std::string& line = "");

  // After fails(): the simulator saw a wrong answer too, as a GPU would.
  void earns_nothing() const { CHECK(points_ == 0); }

  // As fails(), for code that would also hang or crash a GPU's run, and so is not given one.
  Answer& fails_at_once(const std::string& kind, const std::string& topic,
                        const std::string& line = "");

  // The simulator passes it, and a GPU does not. Skipped where there is none.
  Answer& fails_on_gpu(const std::string& kind, const std::string& topic, bool timed = false);

  // After any of the others: the explanation holds `text`.
  void says(const std::string& text) const;

  // Nothing fails, and nothing that this machine could check, speed apart, is left unchecked.
  Answer& passes();

  tool::Result grade(bool thorough = false, bool timed = false) const;

 private:
  void expect_failure(const tool::Result& result, const std::string& kind, const std::string& topic,
                      const std::string& line) const;

  tool::Exercise exercise_;
  sys::ScratchFolder scratch_;
  std::string text_;
  double points_ = -1;
  std::string message_;
};

}  // namespace corpus
