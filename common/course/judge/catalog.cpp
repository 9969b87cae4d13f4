#include "common/course/judge/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "common/support/source_lines.hpp"

namespace tool {
namespace {

constexpr const char* catalog_variable = "WORKBOOK_CATALOG";

std::vector<std::string> cmake_list(const std::string& text) { return sys::split(text, ';'); }

Judges judges_in(const nlohmann::ordered_json& json) {
  const auto text = [&](const char* key) { return json.value(key, ""); };
  return {text("on_simulator"),
          text("on_gpu"),
          text("hidden_on_simulator"),
          text("hidden_on_gpu"),
          text("runner"),
          text("receivers"),
          cmake_list(text("test_objects")),
          cmake_list(text("hidden_objects"))};
}

bool is_called(const Exercise& exercise, const std::string& name) {
  const Path path = Path(name).lexically_normal();
  const std::string last = (path.has_filename() ? path : path.parent_path()).filename();
  const std::string number = std::to_string(chapter_number(exercise.chapter));
  return last == exercise.name || last == exercise.name + ".cu" || last == exercise.chapter ||
         last == exercise.chapter.substr(2) || last == number || last == "ch" + number;
}

std::string listing(const std::vector<Exercise>& exercises) {
  std::string text;
  std::string chapter;
  for (const Exercise& exercise : exercises) {
    if (exercise.chapter != chapter) text += "\n  " + exercise.chapter + ":";
    chapter = exercise.chapter;
    text += " " + exercise.name;
  }
  return text;
}

}  // namespace

int chapter_number(const std::string& chapter) { return std::stoi(chapter.substr(2)); }

bool Exercise::has(const std::string& check) const {
  return std::ranges::count(checks, check) != 0;
}

Catalog Catalog::load(const Path& build_folder, const Path& file) {
  const Path source = file.empty() ? build_folder / "catalog.json" : file;
  const auto json = nlohmann::ordered_json::parse(sys::read_file(source));
  const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
  Catalog catalog{text("root"),
                  json.value("build", build_folder.string()),
                  {{text("cxx"), text("nvcc"), text("nm"), text("objdump"), text("addr2line"),
                    cmake_list(text("architectures"))},
                   text("gpu_probe"),
                   text("nvcc_version"),
                   text("architecture"),
                   text("simulated_architecture"),
                   cmake_list(text("simulator_flags")),
                   cmake_list(text("runner_libraries")),
                   cmake_list(text("simulator_libraries")),
                   cmake_list(text("gpu_libraries")),
                   cmake_list(text("program_libraries")),
                   cmake_list(text("timer_libraries")),
                   text("cuda_include"),
                   text("cuda_libraries"),
                   text("objcopy"),
                   cmake_list(text("watched_functions")),
                   text("programs_tool")},
                  {}};
  sys::addr2line() = catalog.tools.addr2line;
  catalog.file = source;
  catalog.work = json.value("work", catalog.root.string());
  catalog.cache = json.value("cache", catalog.build.string());
  catalog.left_out = json.at("left_out");
  catalog.checkup_judges = judges_in(json.at("checkup_judges"));
  for (const auto& entry : json.at("exercises")) {
    catalog.exercises.push_back({entry.at("name"), entry.at("chapter"), entry.at("title"),
                                 entry.at("points"), cmake_list(entry.at("checks")),
                                 judges_in(entry.at("judges")), entry.at("whole_gpu"),
                                 entry.at("architecture"), entry.at("shared_kb")});
  }
  const Marking marking = Marking::load(catalog.root);
  for (Exercise& exercise : catalog.exercises) exercise.marking = marking;
  return catalog;
}

Catalog Catalog::of_this_program() {
  const char* named = std::getenv(catalog_variable);
  const Path file = named != nullptr ? named : "";
  unsetenv(catalog_variable);  // what this program starts may be another workbook
  return load(file.empty() ? std::filesystem::canonical("/proc/self/exe").parent_path()
                           : file.parent_path(),
              file);
}

Command Catalog::environment() const {
  return {"env", fmt::format("{}={}", catalog_variable, file.string())};
}

Path Catalog::in_work(const Path& name) const {
  if (!work.empty()) return work / name;
  throw std::runtime_error(
      "this is not a student's folder. Go to yours, or make one: cuda-workbook init DIR");
}

bool Catalog::is_student_folder(const Path& folder) const {
  std::error_code missing;
  return !work.empty() && equivalent(folder, student_folder(), missing);
}

std::vector<Exercise> Catalog::select(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (std::ranges::any_of(exercises,
                            [&](const Exercise& each) { return is_called(each, name); })) {
      continue;
    }
    for (const auto& [chapter, reason] : left_out) {
      if (is_called({"", chapter, "", 0, {}, {}}, name))
        throw std::runtime_error(fmt::format("{} is left out. {}", chapter, reason));
    }
    throw std::runtime_error(fmt::format(
        "there is no chapter or exercise called '{}'. These exist:{}", name, listing(exercises)));
  }
  std::vector<Exercise> selected = exercises;
  std::erase_if(selected, [&](const Exercise& exercise) {
    return !names.empty() && std::ranges::none_of(names, [&](const std::string& name) {
      return is_called(exercise, name);
    });
  });
  return selected;
}

Exercise Catalog::select_one(const std::string& name) const {
  const std::vector<Exercise> selected = select({name});
  if (selected.size() == 1) return selected.front();
  throw std::runtime_error(
      fmt::format("'{}' is a chapter; name one exercise:{}", name, listing(selected)));
}

}  // namespace tool
