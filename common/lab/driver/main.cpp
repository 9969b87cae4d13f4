// The `workbook-lab` program, which the launcher starts for `./workbook lab` and `bench`.
#include <CLI/CLI.hpp>

#include "common/lab/driver/options.hpp"
#include "common/support/console.hpp"

namespace {

using namespace lab;

void add_shared_options(CLI::App* command, Options& options) {
  Settings& settings = options.settings;
  command->add_option("what", options.what, "Chapters (ch02, 2) or exercises; by default all");
  command->add_option("--from", options.from, "A folder laid out like exercises/")
      ->check(CLI::ExistingDirectory);
  command->add_option("--out", options.out, "Where the results go; by default .workbook/results");
  command->add_flag("--redraw", options.redraw,
                    "Measure nothing, but remake the other files from the CSV files in --out");
  command->add_option("--max-size", settings.max_size, "The most elements in an array")
      ->check(CLI::Range(std::size_t{1024}, settings.max_size));
  command->add_option("--repeats", settings.repeats, "Samples of each time; by default 3 to 31")
      ->check(CLI::Range(1, 100'000));
  command->add_option("--seed", settings.seed, "The seed of the random inputs")
      ->check(CLI::NonNegativeNumber);
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("CUDA Workbook's measurements.", "./workbook");
  app.require_subcommand(1);

  CLI::App* lab = app.add_subcommand("lab", "Run experiments on your own code, and plot them");
  add_shared_options(lab, options);
  lab->add_option("--min-size", options.settings.min_size, "The fewest elements in a sweep")
      ->check(CLI::Range(std::size_t{1}, options.settings.max_size));
  lab->add_option("--precision", options.settings.precision,
                  "The precision, for experiments that offer both")
      ->check(CLI::IsMember({"float", "double"}));
  lab->add_option("--only", options.only, "Just these experiments, such as a,b")->delimiter(',');

  CLI::App* bench = app.add_subcommand("bench", "Time the solutions beside NVIDIA's libraries");
  add_shared_options(bench, options);
  bench->add_option("--json", options.json, "Also write the results to this file");
  bench->add_option("--row", options.rows, "Just these rows of one exercise, such as 1,3")
      ->delimiter(',');
  bench->add_flag("--profile", options.settings.once,
                  "Time nothing, but show Nsight Compute's report on one call of the answer");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : sys::wrong_command_or_faulty_machine;
  }
  if (options.settings.min_size > options.settings.max_size) {
    throw std::runtime_error("--min-size is larger than --max-size");
  }
  options.command = "./workbook";
  for (int i = 1; i < argc; ++i) options.command += std::string(" ") + argv[i];

  const auto catalog = tool::Catalog::of_this_program();
  if (options.out.empty()) options.out = catalog.in_work(".workbook") / "results";
  return lab->parsed() ? lab_command(catalog, options) : bench_command(catalog, options);
}

}  // namespace

int main(int argc, char** argv) {
  return sys::exit_status_of([&] { return run(argc, argv); });
}
