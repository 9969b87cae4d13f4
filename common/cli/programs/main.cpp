// The `workbook-programs` program: run, profile, exec and generate. `workbook` starts it.
#include <fmt/format.h>

#include <regex>

#include "common/cli/command_line.hpp"
#include "common/cli/programs/commands.hpp"

namespace {

using namespace tool;

CLI::Validator matching(const char* pattern, const std::string& shape) {
  return {[=](const std::string& text) {
            return std::regex_match(text, std::regex(pattern)) ? ""
                                                               : "'" + text + "' is not " + shape;
          },
          ""};
}

class ProgramsCommands : public CommandLine {
 public:
  // Takes out what is not for CLI11 to read.
  explicit ProgramsCommands(Names& words) {
    app_.require_subcommand(1);
    add_run();
    add_profile();
    add_exec();
    add_generate();
    if (words.empty() || words[0] == "generate") return;
    const auto dashes = std::ranges::find(words, "--");
    if (dashes != words.end()) exec_.command.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
    if (words.empty() || words[0] == "exec") return;
    RunOptions& options = words[0] == "run" ? run_ : profile_.run;
    options.arguments = exec_.command;
    options.nvcc = take_nvcc_flags(words);
  }

 private:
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
    run->add_flag("--no-checks", run_.no_checks, "Skip the hazard checks, which is faster");
    run->add_flag("--debug", run_.debug, "Under gdb, or cuda-gdb with --gpu");
  }

  void add_profile() {
    CLI::App* profile =
        add("profile", "Estimate how long kernels take, and say what limits their speed",
            [this](const Catalog& catalog) { return profile_command(catalog, profile_); });
    add_subject(profile, profile_.run);
    profile->add_option("--card", profile_.card,
                        "The card to estimate for: H100, H200, T4 and others");
    profile->add_option("--json", profile_.json, "Also write the profile to this file");
    profile->add_option("--html", profile_.html, "Also write a page with pictures to this file");
    profile->add_option("--against", profile_.against, "Compare with a file that --json wrote")
        ->check(CLI::ExistingFile);
    CLI::Option* cold =
        profile->add_flag("--cold", profile_.is_cold, "As if each launch found the L2 cache empty");
    profile
        ->add_flag("--warm", profile_.is_warm,
                   "As if each launch had just run once, as in a benchmark")
        ->excludes(cold);
    profile->add_flag("--sample", profile_.samples,
                      "Run only samples of large kernels, which makes the program's results wrong");
  }

  void add_exec() {
    CLI::App* exec = add("exec", "Run any command, with the simulator in place of CUDA's runtime",
                         [this](const Catalog& catalog) { return exec_command(catalog, exec_); });
    exec->add_option("--seed", exec_.seed, "Repeat the order of an earlier run")
        ->check(whole_number);
    exec->add_option("--json", exec_.json, "Also write the findings to this file");
    exec->add_option("--junit", exec_.junit, "Also write them to this file, as JUnit's XML");
    exec->add_flag("--large-card", exec_.large_card, "Simulate a card with many multiprocessors");
    exec->add_flag("--no-checks", exec_.no_checks, "Skip the hazard checks, which is faster");
    exec->footer("The command follows --, as in: ./workbook exec -- make test");
  }

  void add_generate() {
    CLI::App* generate =
        add("generate", "Continue a text with GPT-2, on your own gpt2_step",
            [this](const Catalog& catalog) { return generate_command(catalog, generate_); });
    generate->add_option("prompt", generate_.prompt, "The start of the text, in quotes")
        ->required();
    generate->add_option("--tokens", generate_.tokens, "How many tokens to add; by default 20")
        ->check(CLI::Range(1, 1 << 13));
    generate
        ->add_option(
            "--temperature", generate_.temperature,
            "0, the default, takes the most likely token; 1 samples from the model's probabilities")
        ->check(matching(R"(\d{1,2}(\.\d*)?|\.\d+)", "a number from 0 to 99"));
    generate->add_option("--seed", generate_.seed, "Repeat the random choices of an earlier run")
        ->check(whole_number);
    generate
        ->add_option(
            "--model", generate_.model,
            "A folder with model.safetensors and tokenizer.json; by default they are downloaded")
        ->check(CLI::ExistingDirectory);
    generate->add_option("--from", generate_.from, "A folder laid out like exercises/")
        ->check(CLI::ExistingDirectory);
    generate->add_flag("--simulator", generate_.on_simulator,
                       "Use the simulator even if there is a GPU");
  }

  GenerateOptions generate_;
  RunOptions run_;
  ProfileOptions profile_;
  ExecOptions exec_;
};

}  // namespace

int main(int argc, char** argv) {
  Names words(argv + 1, argv + argc);
  return sys::exit_status_of([&] {
    if (words.size() >= 2 && words[0] == "nvcc")
      return nvcc_command(Catalog::of_this_program(), words[1], {words.begin() + 2, words.end()});
    if (words.size() == 3 && words[0] == "report")
      return report_command(Catalog::of_this_program(), words[1], std::stoi(words[2]));
    ProgramsCommands commands(words);
    return commands.run(words);
  });
}
