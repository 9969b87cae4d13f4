// The `workbook` program. The launcher script of the same name builds it and starts it.
#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "common/cli/command_line.hpp"
#include "common/cli/commands.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/support/console.hpp"

namespace {

using namespace tool;

constexpr const char* what_help = "Chapters (ch02, 2) or exercises (vector_add, or its path)";

class StudentsCommands : public CommandLine {
 public:
  StudentsCommands() {
    action_ = board_command;
    add_grade();
    add_with_names("hint", "Show the next of an exercise's three hints", hint_command);
    add_with_names("watch", "Grade on every save, and move on after a pass", watch_command);
    add_solution();
    add_with_names("reset", "Restore an exercise's skeleton, and keep a copy of your version",
                   reset_command);
    add("doctor", "Check the toolkit, the driver and the GPU", doctor_command);
    add("new", "Create all the files of a working exercise, for you to edit",
        [this](const Catalog& catalog) { return new_command(catalog, names_[0], names_[1]); })
        ->add_option("what", names_, "A chapter and a name, such as ch50 prefix_sum")
        ->required()
        ->expected(2);
    CLI::App* ctest =
        add("ctest", "", [this](const Catalog& catalog) {
          return ctest_command(catalog, names_.at(0), names_.size() > 1 ? names_[1] : "");
        })->group("");
    ctest->add_option("what", names_)->required();
  }

 private:
  void add_with_names(const char* name, const char* description,
                      int (*command)(const Catalog&, const Names&)) {
    add(name, description, [this, command](const Catalog& catalog) {
      return command(catalog, names_);
    })->add_option("what", names_, std::string(what_help) + "; by default the next exercise");
  }

  void add_grade() {
    CLI::App* grade =
        add("grade", "Grade exercises, and explain what fails",
            [this](const Catalog& catalog) { return grade_command(catalog, grade_); });
    grade->add_option("what", grade_.what, std::string(what_help) + "; by default all");
    add_source_options(grade, grade_.from, grade_.seed);
    grade->add_option("--json", grade_.json, "Also write the results to this file");
    grade->add_flag("--problems", grade_.lists_problems,
                    "Also write each failure as FILE:LINE: error:, for an editor");
    grade->add_flag("--thorough", grade_.thorough,
                    "Go on to the GPU's checks even after a wrong answer");
  }

  void add_solution() {
    CLI::App* solution = add("solution", "Show the reference answer, once yours has passed",
                             [this](const Catalog& catalog) {
                               return solution_command(catalog, names_.at(0), anyway_);
                             });
    solution->add_option("what", names_, "An exercise")->required()->expected(1);
    solution->add_flag("--anyway", anyway_, "Even if yours has not passed");
  }

  Names names_;
  bool anyway_ = false;
  GradeOptions grade_;
};

// Those commands are a program of their own, so that a first verdict need not wait for their build.
[[noreturn]] void become_programs_tool(const Catalog& catalog, const Names& words) {
  build_targets({"workbook-programs"});
  Command command = catalog.environment() + Command{catalog.tools.programs_tool} + words;
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + command[0]);
}

}  // namespace

int main(int argc, char** argv) {
  const Names words(argv + 1, argv + argc);
  const std::string first = words.empty() ? "" : words[0];
  if (first == "run" || first == "profile" || first == "exec" || first == "generate") {
    return sys::exit_status_without_cleanup(
        [&]() -> int { become_programs_tool(Catalog::of_this_program(), words); });
  }
  return sys::exit_status_of([&] {
    if (first != "--help" && first != "-h") return StudentsCommands().run(words);
    fmt::print("{}", sys::read_file(Catalog::of_this_program().root / "common/cli/help.txt"));
    return 0;
  });
}
