// What the command lines of `workbook` and `workbook-programs` share.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "common/cli/commands.hpp"
#include "common/support/console.hpp"

namespace tool {

inline const CLI::Validator whole_number{
    [](const std::string& text) {
      const bool is_one =
          !text.empty() && text.size() <= 19 && text.find_first_not_of("0123456789") == text.npos;
      return is_one ? "" : "'" + text + "' is not a whole number";
    },
    ""};

class CommandLine {
 public:
  CommandLine() { app_.require_subcommand(0, 1); }

  int run(const Names& words) {
    try {
      app_.parse(Names(words.rbegin(), words.rend()));  // it takes them from the back
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : sys::wrong_command_or_faulty_machine;
    }
    return action_(Catalog::of_this_program());
  }

 protected:
  using Action = std::function<int(const Catalog&)>;

  CLI::App* add(const char* name, const char* description, const Action& action) {
    return app_.add_subcommand(name, description)->callback([this, action] { action_ = action; });
  }

  static void add_source_options(CLI::App* command, std::string& from,
                                 std::optional<std::uint64_t>& seed) {
    command->add_option("--from", from, "A folder laid out like exercises/")
        ->check(CLI::ExistingDirectory);
    command->add_option("--seed", seed, "Repeat the inputs of an earlier run")->check(whole_number);
  }

  CLI::App app_{"", "./workbook"};
  Action action_;
};

}  // namespace tool
