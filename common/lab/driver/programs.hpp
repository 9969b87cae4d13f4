// Builds and runs a chapter's lab. Each answer is linked into a program of its own, so two answers
// may use the same names, and a crash in one cannot touch another.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/judge/machine.hpp"
#include "common/lab/driver/options.hpp"
#include "common/lab/sheet/sheet.hpp"

namespace lab {

// How a run went. The sheet holds whatever was written before a failure.
struct Reply {
  enum class Status { measured, skipped, failed };
  Status status = Status::measured;
  std::string reason = {};
  Sheet sheet = {};
  std::string profile = {};  // the profiler's report, if one was asked for
};

class Programs {
 public:
  Programs(const tool::Catalog& catalog, const tool::Machine& machine, const Settings& settings);

  // Links the labs of these exercises' chapters with no answer. Returns the chapters that have one.
  std::vector<std::string> build_chapters(const std::vector<tool::Exercise>& exercises);

  // Compiles and links the answers, several at a time.
  void build_answers(const std::vector<tool::Exercise>& exercises, const Path& folder);

  // Runs the program of a chapter or an exercise, as measure/main.cpp describes. If an answer has
  // no program, the reply says why.
  Reply run(const std::string& name, const Command& request, const Sheet* input = nullptr) const;

  // The same, for a request that cannot fail through any fault of an answer.
  Sheet ask(const std::string& chapter, const Command& request, const Sheet* input = nullptr) const;

 private:
  Path inputs_file(const std::string& chapter) const;
  sys::Outcome link(const std::string& chapter, const std::string& name,
                    const Command& answer) const;
  Reply build_answer(const tool::Exercise& exercise, const Path& folder) const;

  const tool::Catalog& catalog_;
  const tool::Machine& machine_;
  std::string settings_;  // as JSON
  Command profiler_;      // empty unless the answers are to be profiled
  sys::ScratchFolder scratch_;
  std::map<std::string, Reply> builds_;
};

}  // namespace lab
