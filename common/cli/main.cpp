// The `workbook` program. The launcher script of the same name builds it and starts it.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <regex>

#include "common/cli/commands.hpp"
#include "common/support/console.hpp"

namespace {

using namespace tool;

constexpr const char* what_help = "Chapters (ch02, 2) or exercises (vector_add, or its path)";

CLI::Validator matching(const char* pattern, const std::string& shape) {
  return {[=](const std::string& text) {
            return std::regex_match(text, std::regex(pattern)) ? ""
                                                               : "'" + text + "' is not " + shape;
          },
          ""};
}

const CLI::Validator whole_number = matching(R"(\d{1,19})", "a whole number");

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    add_grade();
    add_run();
    add_profile();
    add_with_names("hint", "Show the next of an exercise's three hints", hint_command);
    add_with_names("watch", "Grade on every save, and move on after a pass", watch_command);
    add_solution();
    add_with_names("reset", "Restore a skeleton, keeping your version beside it", reset_command);
    add("doctor", "Check the toolkit, the driver and the GPU", doctor_command);
    add("new", "Write a working exercise in every place, ready to be changed",
        [this](const Catalog& catalog) { return new_command(catalog, names_[0], names_[1]); })
        ->add_option("what", names_, "A chapter and a name, such as ch10 prefix_sum")
        ->required()
        ->expected(2);
    // The launcher carries these out itself. They are listed here for --help.
    const auto in_launcher = [](const Catalog&) -> int {
      throw std::runtime_error("run this as ./workbook");
    };
    add("setup", "Install what is missing, and build afresh", in_launcher);
    add("lab", "Run a chapter's experiments, and plot them", in_launcher);
    add("bench", "Time the reference solutions beside NVIDIA's libraries", in_launcher);
    add("book", "Build the lessons and the manual as HTML", in_launcher);
    add("handout", "Pack the students' copy of the workbook", in_launcher);
    add("class", "Grade a class's submissions", in_launcher);
    add("test", "Run the project's own tests", in_launcher);
    CLI::App* ctest =
        add("ctest", "", [this](const Catalog& catalog) {
          return ctest_command(catalog, names_.at(0), names_.size() > 1 ? names_[1] : "");
        })->group("");
    ctest->add_option("what", names_)->required();
  }

  int run(int argc, char** argv) {
    Names words(argv + 1, argv + argc);
    if (!words.empty() && (words[0] == "run" || words[0] == "profile")) {
      RunOptions& options = words[0] == "run" ? run_ : profile_.run;
      const auto dashes = std::ranges::find(words, "--");
      if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
      options.nvcc = take_nvcc_flags(words);
    }
    try {
      app_.parse(Names(words.rbegin(), words.rend()));  // it takes them from the back
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : sys::wrong_command_or_faulty_machine;
    }
    return action_(Catalog::load(std::filesystem::canonical("/proc/self/exe").parent_path()));
  }

 private:
  using Action = std::function<int(const Catalog&)>;

  CLI::App* add(const char* name, const char* description, const Action& action) {
    return app_.add_subcommand(name, description)->callback([this, action] { action_ = action; });
  }

  void add_with_names(const char* name, const char* description,
                      int (*command)(const Catalog&, const Names&)) {
    add(name, description, [this, command](const Catalog& catalog) {
      return command(catalog, names_);
    })->add_option("what", names_, std::string(what_help) + "; by default the next exercise");
  }

  static void add_source_options(CLI::App* command, std::string& from,
                                 std::optional<std::uint64_t>& seed) {
    command->add_option("--from", from, "A folder laid out like exercises/")
        ->check(CLI::ExistingDirectory);
    command->add_option("--seed", seed, "Repeat the inputs of an earlier run")->check(whole_number);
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

  static void add_subject(CLI::App* command, RunOptions& options) {
    command
        ->add_option("what", options.what,
                     "A program's files, or an exercise and settings such as size=100")
        ->required();
    command->add_option("-I", options.include_folders, "A folder of the program's headers")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
    command->add_option("-D", options.definitions, "A macro for the program: NAME or NAME=VALUE")
        ->allow_extra_args(false)
        ->check(matching(R"([A-Za-z_]\w*(\([\w, .]*\))?(=.*)?)", "of the form NAME or NAME=VALUE"));
    command->footer(
        "It also takes nvcc's usual flags, such as -O3, -rdc=true and --use_fast_math.\n"
        "-arch=sm_75, sm_80, sm_86, sm_89 or sm_90 chooses the card.\n"
        "What follows -- goes to the program.");
    for (const auto& [flag, name] :
         {std::pair{"--size", "size="}, std::pair{"--block-size", "block_size="}}) {
      const auto set = [&options, name = name](const std::string& value) {
        options.settings.push_back(name + value);
      };
      command->add_option_function<std::string>(flag, set, fmt::format("The same as {}N", name))
          ->type_name("N")
          ->check(whole_number);
    }
    add_source_options(command, options.from, options.seed);
  }

  void add_run() {
    CLI::App* run = add("run", "Run and check a program of your own, or one case of an exercise",
                        [this](const Catalog& catalog) { return run_command(catalog, run_); });
    add_subject(run, run_);
    CLI::Option* gpu = run->add_flag("--gpu", run_.gpu, "On the GPU, not the simulator");
    run->add_flag("--large-card", run_.large_card, "Simulate a card with many multiprocessors")
        ->excludes(gpu);
    run->add_flag("--no-checks", run_.no_checks, "Look for no hazards, which is quicker");
    run->add_flag("--debug", run_.debug, "Under gdb, or cuda-gdb with --gpu");
  }

  void add_solution() {
    CLI::App* solution = add("solution", "Show the reference answer, once yours has passed",
                             [this](const Catalog& catalog) {
                               return solution_command(catalog, names_.at(0), anyway_);
                             });
    solution->add_option("what", names_, "An exercise")->required()->expected(1);
    solution->add_flag("--anyway", anyway_, "Even if yours has not passed");
  }

  void add_profile() {
    CLI::App* profile =
        add("profile", "Estimate how long kernels take, and say what holds them back",
            [this](const Catalog& catalog) { return profile_command(catalog, profile_); });
    add_subject(profile, profile_.run);
    profile->add_option("--card", profile_.card,
                        "The card to estimate for: H100, H200, T4 and others");
    profile->add_option("--json", profile_.json, "Also write the profile to this file");
    profile->add_option("--html", profile_.html, "Also write a page with pictures to this file");
    profile->add_flag("--sample", profile_.samples,
                      "Run only samples of a program's large kernels, which spoils its results");
  }

  CLI::App app_{"CUDA Workbook. With no command, shows your progress and the next exercise.",
                "./workbook"};
  Action action_ = board_command;
  Names names_;
  bool anyway_ = false;
  GradeOptions grade_;
  RunOptions run_;
  ProfileOptions profile_;
};

}  // namespace

int main(int argc, char** argv) {
  return sys::exit_status_of([&] { return CommandLine().run(argc, argv); });
}
