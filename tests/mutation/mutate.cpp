// Grades seeded one-line changes to right answers, and keeps those that pass. See README.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <random>

#include "common/course/judge/grader.hpp"
#include "common/support/parallel.hpp"
#include "tests/mutation/mutations.hpp"

namespace {

using namespace tool;

struct Mutant {
  Exercise exercise;
  Path base;
  mutation::Mutation change;
};

// Each exercise and each folder of answers gets the same share.
std::vector<Mutant> draw_mutants(const Catalog& catalog, std::size_t count, std::uint64_t seed) {
  constexpr std::array bases{"solutions", "tests/corpus/right/first", "tests/corpus/right/second"};
  std::mt19937_64 random(seed);
  std::vector<Mutant> mutants;
  for (std::size_t i = 0; i < count; ++i) {
    const Exercise& exercise = catalog.exercises[i % catalog.exercises.size()];
    const Path base = catalog.root / bases[i / catalog.exercises.size() % bases.size()];
    const auto changes =
        mutation::mutations_of(sys::lines_of(sys::read_file(base / exercise.file())));
    if (!changes.empty()) mutants.push_back({exercise, base, changes[random() % changes.size()]});
  }
  return mutants;
}

void write_mutant(const Mutant& mutant, const Path& folder) {
  const auto& [exercise, base, change] = mutant;
  create_directories(folder);
  copy(base / exercise.chapter, folder / exercise.chapter);
  std::vector<std::string> lines = sys::lines_of(sys::read_file(base / exercise.file()));
  lines[change.line] = change.after;
  sys::write_file(folder / exercise.file(), fmt::format("{}\n", fmt::join(lines, "\n")));
  sys::write_file(folder / "change.txt",
                  fmt::format("{}\n{}:{}\n- {}\n+ {}\n", exercise.name,
                              (base.filename() / exercise.file()).string(), change.line + 1,
                              sys::trimmed(change.before), sys::trimmed(change.after)));
}

void mutate(const Catalog& catalog, const Path& out, std::size_t count, std::uint64_t seed,
            std::size_t jobs) {
  if (exists(out)) throw std::runtime_error(out.string() + " exists already");
  const std::vector<Mutant> mutants = draw_mutants(catalog, count, seed);
  Machine no_gpu;
  no_gpu.problem = "none is used";
  std::atomic<int> compiled = 0;
  std::atomic<int> survivors = 0;
  sys::in_parallel(mutants.size(), jobs, [&](std::size_t i, std::size_t) {
    const Path folder = out / std::to_string(i);
    write_mutant(mutants[i], folder);
    const Result result = grade(catalog, no_gpu, mutants[i].exercise,
                                {folder, seed, /*thorough=*/false, /*timed=*/false});
    compiled += result.status_of(kind::build) == Status::passed ? 1 : 0;
    if (result.status == Status::failed) return void(remove_all(folder));
    ++survivors;
    fmt::print("{} {} {}", i, to_string(result.status), sys::read_file(folder / "change.txt"));
    std::fflush(stdout);
  });
  fmt::print("Of {} mutations, {} compile, and {} survive with no GPU.\n", mutants.size(),
             compiled.load(), survivors.load());
}

// Returns how many fail.
int try_on_gpu(const Catalog& catalog, const Path& out, std::uint64_t seed, std::size_t jobs) {
  const Machine machine = machine_with_gpu(catalog.tools);
  const std::vector<Path> folders(std::filesystem::directory_iterator(out), {});
  std::atomic<int> failures = 0;
  sys::in_parallel(folders.size(), jobs, [&](std::size_t i, std::size_t) {
    const std::string change = sys::read_file(folders[i] / "change.txt");
    const Result result = grade(catalog, machine, catalog.select_one(sys::lines_of(change).at(0)),
                                {folders[i], seed, /*thorough=*/true, /*timed=*/false});
    const auto is_sound = [](const Check& check) {
      return check.kind == kind::speed || check.status == Status::passed;
    };
    if (std::ranges::all_of(result.checks, is_sound)) return;
    ++failures;
    fmt::print("{} {}{}\n", folders[i].filename().string(), change, result.explanation);
    std::fflush(stdout);
  });
  fmt::print("Of {} survivors, {} do not pass on this GPU.\n", folders.size(), failures.load());
  return failures;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Grades one-line changes to right answers, and keeps those that pass with no GPU.");
  std::string out;
  std::size_t count = 342;
  std::uint64_t seed = 1;
  std::size_t jobs = sys::core_count();
  bool on_gpu = false;
  app.add_option("folder", out, "Where the survivors are kept")->required();
  app.add_option("--count", count, "How many changes to try");
  app.add_option("--seed", seed, "For the changes and for the grades");
  app.add_option("--jobs", jobs, "How many to grade at once")->check(CLI::PositiveNumber);
  app.add_flag("--gpu", on_gpu, "Grade the folder's survivors on the GPU");
  CLI11_PARSE(app, argc, argv);
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  if (on_gpu) return try_on_gpu(catalog, out, seed, jobs) == 0 ? 0 : 1;
  mutate(catalog, out, count, seed, jobs);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mutate: %s\n", error.what());
  return 2;
}
