#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/course/judge/answer.hpp"
#include "common/lab/driver/plot.hpp"
#include "common/lab/driver/programs.hpp"
#include "common/lab/driver/record.hpp"
#include "common/lab/driver/report.hpp"
#include "common/support/console.hpp"

namespace lab {
namespace {

using Names = std::vector<std::string>;
using Exercises = std::vector<tool::Exercise>;

struct Plan {
  std::string chapter;
  std::string name;
  Names parts;
  Path csv;
};

bool is_exercise(const Exercises& exercises, const std::string& name) {
  return std::ranges::count(exercises, name, &tool::Exercise::name) != 0;
}

// Keeps the experiments of the chapters that were named, and those that use an exercise that was.
std::vector<Plan> chosen(std::vector<Plan> plans, const tool::Catalog& catalog,
                         const Options& options, const char* kind = "experiments") {
  const Exercises selected = catalog.select(options.what);
  std::erase_if(plans, [&](const Plan& plan) {
    const auto in = [&](const Exercises& exercises) {
      return std::ranges::count(exercises, plan.chapter, &tool::Exercise::chapter);
    };
    const auto is_selected = [&](const std::string& part) { return is_exercise(selected, part); };
    return in(selected) < in(catalog.exercises) && std::ranges::none_of(plan.parts, is_selected);
  });
  if (plans.empty()) throw std::runtime_error(fmt::format("there are no {} for that", kind));
  Names names;
  for (const Plan& plan : plans) names.push_back(plan.name);
  for (const std::string& name : options.only) {
    if (std::ranges::count(names, name) != 0) continue;
    throw std::runtime_error(fmt::format("there is no experiment called '{}'. These exist: {}",
                                         name, fmt::join(names, " ")));
  }
  std::erase_if(plans, [&](const Plan& plan) {
    return !options.only.empty() && std::ranges::count(options.only, plan.name) == 0;
  });
  return plans;
}

// The experiments whose results are in `folder`, in their labs' order.
std::vector<Plan> saved_in(const Path& folder, const tool::Catalog& catalog) {
  std::set<std::string> chapters;
  for (const tool::Exercise& exercise : catalog.exercises) chapters.insert(exercise.chapter);
  std::vector<Plan> plans;
  for (const std::string& chapter : chapters) {
    if (!is_directory(folder / chapter)) continue;
    std::multimap<double, Plan> in_order;
    for (const auto& entry : std::filesystem::directory_iterator(folder / chapter)) {
      const Path& file = entry.path();
      if (file.extension() != ".csv") continue;
      const Sheet sheet = Sheet::read(file);
      in_order.emplace(number_in({{"number", sheet.fact("number")}}, "number"),
                       Plan{chapter, file.stem(), sheet.all("part"), file});
    }
    for (const auto& [number, plan] : in_order) plans.push_back(plan);
  }
  if (plans.empty()) throw std::runtime_error(tool::display_path(folder) + " holds no results");
  return plans;
}

std::vector<Plan> offered_by(Programs& programs, const Exercises& exercises, const Path& out) {
  std::vector<Plan> plans;
  for (const std::string& chapter : programs.build_chapters(exercises)) {
    for (const Row& row : programs.ask(chapter, {"list"}).rows) {
      const std::string name = cell(row, "experiment");
      const Path csv = out / chapter / (name + ".csv");
      if (plans.empty() || plans.back().csv != csv) plans.push_back({chapter, name, {}, csv});
      plans.back().parts.push_back(cell(row, "part"));
    }
  }
  return plans;
}

// Adds every part's results to the sheet, or the reason why there are none. False if one failed.
bool measure(const Programs& programs, const Exercises& exercises, const Plan& plan,
             const std::string& progress, Sheet& sheet) {
  bool all_well = true;
  sheet.add_fact("chapter", plan.chapter);
  for (std::size_t i = 0; i < plan.parts.size(); ++i) {
    const std::string& part = plan.parts[i];
    sys::show_progress(fmt::format("{} {} {}: {}...", progress, plan.chapter, plan.name, part));
    const Reply reply = programs.run(is_exercise(exercises, part) ? part : plan.chapter,
                                     {"measure", plan.name, std::to_string(i)});
    sheet.add_fact("part", part);
    all_well = all_well && reply.status != Reply::Status::failed;
    if (reply.status != Reply::Status::measured) {
      sheet.add_fact("skipped", fmt::format("Skipped {}: {}.", part, reply.reason));
      continue;
    }
    sheet.columns = reply.sheet.columns;
    std::ranges::copy(reply.sheet.rows, std::back_inserter(sheet.rows));
    for (const auto& fact : reply.sheet.facts) {
      if (fact.first != "remark" || std::ranges::count(sheet.facts, fact) == 0) {
        sheet.facts.push_back(fact);
      }
    }
  }
  sys::show_progress("");
  return all_well;
}

int run_experiments(const tool::Catalog& catalog, const tool::Machine& machine,
                    const Options& options) {
  Programs programs(catalog, machine, options.settings);
  const std::vector<Plan> plans =
      chosen(offered_by(programs, catalog.select(options.what), options.out), catalog, options);
  for (const Plan& plan : plans) sys::check_outputs(record_files(plan.csv));
  std::filesystem::create_directories(options.out);  // better to fail now than after the work
  Exercises needed = catalog.exercises;
  std::erase_if(needed, [&](const tool::Exercise& exercise) {
    return std::ranges::none_of(plans, [&](const Plan& plan) {
      return std::ranges::count(plan.parts, exercise.name) != 0;
    });
  });
  programs.build_answers(needed,
                         options.from.empty() ? catalog.student_folder() : Path(options.from));

  int status = 0;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const Plan& plan = plans[i];
    try {
      Sheet sheet = new_record(catalog, machine, options);
      const std::string progress = fmt::format("[{}/{}]", i + 1, plans.size());
      if (!measure(programs, needed, plan, progress, sheet)) status = std::max(status, 1);
      programs.ask(plan.chapter, {"conclude", plan.name}, &sheet).write(plan.csv);
      remove(Path(plan.csv).replace_extension(".svg"));  // it showed an earlier run
      draw_experiment(plan.csv);
      show_experiment(plan.csv);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "workbook: {} {}: {}\n", plan.chapter, plan.name, error.what());
      status = 2;
    }
  }
  return status;
}

}  // namespace

int lab_command(const tool::Catalog& catalog, const Options& options) {
  catalog.select(options.what);  // a wrong name is reported before anything else
  if (!has_gnuplot()) {
    fmt::print("There is no gnuplot, so there are no plots. --redraw can add them later.\n\n");
  }
  Path saved = options.out;
  if (!options.redraw) {
    const tool::Machine machine = tool::examine_machine(catalog.tools);
    if (machine.gpu_works) return run_experiments(catalog, machine, options);
    saved = fall_back_on_record(catalog, machine);
  }
  for (const Plan& plan : chosen(saved_in(saved, catalog), catalog, options, "recorded results")) {
    if (options.redraw) {
      sys::check_outputs(record_files(plan.csv));
      draw_experiment(plan.csv);
    }
    show_experiment(plan.csv);
  }
  return 0;
}

}  // namespace lab
