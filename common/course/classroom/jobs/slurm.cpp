#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "common/course/classroom/jobs/plan.hpp"
#include "common/support/excerpts.hpp"

namespace classes {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, student, fingerprint, exercises, tests)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SandboxSettings, isolation, shown, hidden, processes, megabytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, seed, seconds_each, sandbox, jobs)

namespace {

constexpr std::size_t most_tasks = 1000;  // Slurm's default limit on an array
constexpr int plan_format = 2;

// The program and the folder are its arguments, so that no path passes through a shell.
constexpr const char* script = "#!/bin/sh\nexec \"$1\" task \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";

Path plan_file(const Gradebook& book) { return book.work() / "plan.json"; }

std::string job_name(const Gradebook& book) {
  return "workbook-" + digest(book.folder.string()).substr(0, 8);
}

Command cancel_command(const Gradebook& book) {
  return {"scancel", "--name=" + job_name(book), "--user=" + std::to_string(getuid())};
}

}  // namespace

void grade_on_slurm(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                    int at_once, const Command& sbatch_options) {
  sys::write_file(plan_file(book),
                  tool::json_text({{"format", plan_format}, {"plan", nlohmann::json(plan)}}));
  sys::write_file(book.work() / "task.sh", script);
  const std::string array =
      fmt::format("--array=0-{}{}", std::min(plan.jobs.size(), most_tasks) - 1,
                  at_once > 0 ? fmt::format("%{}", at_once) : "");
  fmt::print("Waiting for Slurm. To watch: squeue --name={}\n", job_name(book));
  std::fflush(stdout);
  try {
    // The tasks inherit TMPDIR, and a folder that is made here is not on their nodes.
    const sys::Outcome outcome =
        sys::run(Command{"env", "TMPDIR=" + std::filesystem::temp_directory_path().string(),
                         "sbatch", "--cpus-per-task=2"} +
                     sbatch_options +
                     Command{"--wait", "--parsable", array, "--job-name=" + job_name(book),
                             "--output=task-%a.log", "task.sh", catalog.build / "workbook-class",
                             book.folder},
                 book.work(), {.time = std::chrono::days(365)});
    // sbatch also fails if a task does, which the marks show. With --quiet it may print no job id.
    const bool has_id = std::regex_search(outcome.output, std::regex(R"((^|\n)\d+(;.*)?\n)"));
    if (!outcome.succeeded() && !has_id && !exists(book.work() / "task-0.log")) {
      throw std::runtime_error("Slurm did not take the job:\n" +
                               sys::last_lines(outcome.output, 5));
    }
  } catch (const sys::Interrupted&) {
    sys::run_attached(cancel_command(book));
    throw;
  }
  remove(plan_file(book));
}

void cancel_on_slurm(const Gradebook& book) {
  if (exists(plan_file(book)) && !sys::find_program("scancel").empty()) {
    sys::run(cancel_command(book));
  }
}

int task_command(const tool::Catalog& catalog, const Gradebook& book, std::size_t index) {
  const Plan whole = nlohmann::json::parse(sys::read_file(plan_file(book))).at("plan");
  Plan share{whole.seed, whole.seconds_each, whole.sandbox};
  for (std::size_t i = index; i < whole.jobs.size(); i += most_tasks) {
    share.jobs.push_back(whole.jobs[i]);
  }
  grade_here(catalog, book, share, open_sandboxes(catalog, share.sandbox), 1);
  return 0;
}

}  // namespace classes
