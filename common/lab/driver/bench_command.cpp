#include <fmt/format.h>

#include <algorithm>

#include "common/course/judge/answer.hpp"
#include "common/lab/driver/programs.hpp"
#include "common/lab/driver/record.hpp"
#include "common/lab/driver/report.hpp"
#include "common/lab/sheet/protocol.hpp"
#include "common/support/console.hpp"

namespace lab {
namespace {

using Exercises = std::vector<tool::Exercise>;

void show(const Sheet& sheet, const Options& options, bool recorded) {
  fmt::print("{}", bench_page(sheet).text());
  if (!options.json.empty()) sys::write_file(options.json, bench_json(sheet, recorded));
}

Path answers_folder(const tool::Catalog& catalog, const Options& options) {
  if (!options.from.empty()) return options.from;
  if (exists(catalog.root / "solutions")) return catalog.root / "solutions";
  fmt::print("This copy has no reference solutions, so these are your own answers.\n\n");
  return catalog.student_folder();
}

// The exercise of each row that the chapters have.
std::vector<std::string> all_rows(Programs& programs, const Exercises& exercises) {
  std::vector<std::string> rows;
  for (const std::string& chapter : programs.build_chapters(exercises)) {
    std::ranges::copy(programs.ask(chapter, {"list"}).all("bench"), std::back_inserter(rows));
  }
  return rows;
}

void check_rows(const Exercises& exercises, const std::vector<std::string>& rows,
                const std::vector<int>& wanted) {
  if (exercises.empty()) throw std::runtime_error("the bench has no row for that");
  if (!wanted.empty() && exercises.size() > 1) throw std::runtime_error("--row needs one exercise");
  const auto last = std::ranges::count(rows, exercises[0].name);
  for (const int row : wanted) {
    if (row >= 1 && row <= last) continue;
    throw std::runtime_error(
        fmt::format("{} has rows 1 to {}, and no row {}", exercises[0].name, last, row));
  }
}

void measure(const Programs& programs, const std::string& exercise, const Options& options,
             Sheet& sheet) {
  Command request{"bench", exercise};
  for (const int row : options.rows) request.push_back(std::to_string(row));
  const Reply reply = programs.run(exercise, request);
  if (options.settings.once) fmt::print("{}", reply.profile);
  std::ranges::copy(reply.sheet.rows, std::back_inserter(sheet.rows));
  if (reply.status == Reply::Status::measured && !reply.sheet.rows.empty()) return;
  sheet.rows.push_back(
      {{"exercise", exercise},
       {"status", reply.status == Reply::Status::skipped ? "skipped" : "failed"},
       {"note", reply.reason.empty() ? "it ends the program early" : reply.reason}});
}

// The same rows again for the plain model answers, of which no speed is asked.
void measure_plain(const tool::Catalog& catalog, const tool::Machine& machine,
                   const Exercises& exercises, const Options& options, Sheet& sheet) {
  Programs programs(catalog, machine, options.settings);
  programs.build_chapters(exercises);
  programs.build_answers(exercises, tool::plain_folder(catalog));
  Sheet plain;
  for (const tool::Exercise& exercise : exercises) {
    sys::show_progress("Timing the plain " + exercise.name + "...");
    measure(programs, exercise.name, options, plain);
  }
  for (Row& row : plain.rows) {
    row["answer"] = "plain";
    row.erase("target");
    const auto same_exercise = [&](const Row& other) {
      return cell(other, "exercise") == cell(row, "exercise");
    };
    const auto last = std::find_if(sheet.rows.rbegin(), sheet.rows.rend(), same_exercise);
    sheet.rows.insert(last.base(), row);
  }
}

int show_record(const Path& file, const Exercises& exercises, const Options& options) {
  if (!exists(file)) throw std::runtime_error("this copy has no " + tool::display_path(file));
  Sheet sheet = Sheet::read(file);
  std::erase_if(sheet.rows, [&](const Row& row) {
    return std::ranges::count(exercises, cell(row, "exercise"), &tool::Exercise::name) == 0;
  });
  if (sheet.rows.empty()) throw std::runtime_error("the bench has no row for that");
  show(sheet, options, true);
  return 0;
}

}  // namespace

int bench_command(const tool::Catalog& catalog, const Options& options) {
  Exercises exercises = catalog.select(options.what);
  const Path csv = Path(options.out) / "bench.csv";
  const Path markdown = Path(options.out) / "bench.md";
  const sys::Output json{options.json, "JSON file of the bench",
                         sys::json_with({"format", "recorded", "rows"})};
  const std::vector<sys::Output> record = record_files(csv);
  sys::check_outputs({record[0], record[1], json});  // it draws no plot
  if (options.redraw) {
    const Sheet sheet = Sheet::read(csv);
    sys::write_file(markdown, bench_page(sheet).markdown());
    show(sheet, options, true);
    return 0;
  }
  const tool::Machine machine = tool::examine_machine(catalog.tools);
  if (!machine.gpu_works) {
    if (options.settings.once)
      throw std::runtime_error("--profile needs a GPU: " + machine.problem);
    return show_record(fall_back_on_record(catalog, machine) / "bench.csv", exercises, options);
  }

  Programs programs(catalog, machine, options.settings);
  const std::vector<std::string> rows = all_rows(programs, exercises);
  std::erase_if(exercises, [&](const tool::Exercise& exercise) {
    return std::ranges::count(rows, exercise.name) == 0;
  });
  check_rows(exercises, rows, options.rows);
  programs.build_answers(exercises, answers_folder(catalog, options));

  Sheet sheet = new_record(catalog, machine, options);
  sheet.columns = bench_columns;
  for (const tool::Exercise& exercise : exercises) {
    sys::show_progress("Timing " + exercise.name + "...");
    measure(programs, exercise.name, options, sheet);
    if (!options.settings.once) sheet.write(csv);
  }
  const Exercises plain = tool::with_plain_answers(catalog, exercises);
  if (!plain.empty() && options.from.empty() && !options.settings.once) {
    measure_plain(catalog, machine, plain, options, sheet);
    sheet.write(csv);
  }
  sys::show_progress("");
  if (options.settings.once) {
    for (const Row& row : sheet.rows) {
      const bool ran = cell(row, "status") == "measured";
      fmt::print("{} {}: {}\n", cell(row, "exercise"), cell(row, "row"),
                 ran ? "profiled on " + cell(row, "work") : cell(row, "note"));
    }
  } else {
    sys::write_file(markdown, bench_page(sheet).markdown());
    show(sheet, options, false);
    fmt::print("Saved as {}.\n", tool::display_path(csv));
  }
  const auto failed = [](const Row& row) { return cell(row, "status") == "failed"; };
  return std::ranges::any_of(sheet.rows, failed) ? 1 : 0;
}

}  // namespace lab
