#include "common/course/classroom/gradebook/gradebook.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "common/course/judge/grader.hpp"

namespace classes {
namespace {

constexpr int stored_format = 1;
const Path lock_file = ".lock";

template <typename Read>
auto read_stored(const Path& file, const Read& read) {
  try {
    const Json json = Json::parse(sys::read_file(file));
    if (json.at("format") == stored_format) return read(json);
    throw std::runtime_error(fmt::format("{} has format {}, and this workbook reads format {}",
                                         file.string(), json.at("format").dump(), stored_format));
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is damaged; delete it and run this again ({})",
                                         file.string(), error.what()));
  }
}

}  // namespace

Json number_or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json load_fields(const Path& file) {
  return exists(file) ? read_stored(file, std::identity()) : Json{{"format", stored_format}};
}

void store_fields(const Path& file, const Json& fields) {
  Json json = load_fields(file);
  json.update(fields);
  sys::write_file(file, tool::json_text(json));
}

Path real_folder(const Path& folder) {
  return (weakly_canonical(absolute(folder)) / "").parent_path();
}

std::vector<std::string> names_of(const std::vector<tool::Exercise>& exercises) {
  std::vector<std::string> names(exercises.size());
  std::ranges::transform(exercises, names.begin(), &tool::Exercise::name);
  return names;
}

std::uint64_t Gradebook::open(std::optional<std::uint64_t> wanted, bool afresh) const {
  const Path file = settings();
  if (exists(file)) {
    const auto seed =
        read_stored(file, [](const Json& json) -> std::uint64_t { return json.at("seed"); });
    if (wanted.value_or(seed) == seed) return seed;
    if (!afresh) {
      throw std::runtime_error(
          fmt::format("{} was graded with seed {}; add --regrade to grade it all with another",
                      folder.string(), seed));
    }
  } else if (!std::ranges::all_of(children(folder), [](const Path& path) {
               return path.filename() == lock_file || is_litter(path);
             })) {
    throw std::runtime_error(folder.string() +
                             " holds other files, and no class.json; give --out a new folder");
  }
  const std::uint64_t seed = wanted.value_or(tool::fresh_seed());
  store_fields(file, {{"seed", seed}});
  return seed;
}

std::vector<tool::Exercise> Gradebook::choose_exercises(
    const tool::Catalog& catalog, const std::vector<std::string>& asked) const {
  using Names = std::set<std::string>;
  const Path file = settings();
  Names known = read_stored(file, [](const Json& all) { return all.value("exercises", Names()); });
  // The first release kept no list, but the heading of its grades is one.
  if (known.empty() && exists(folder / "grades.csv")) {
    const std::string grades = sys::read_file(folder / "grades.csv");
    const std::string heading = grades.substr(0, grades.find('\n'));
    for (const tool::Exercise& exercise : catalog.exercises) {
      if (std::regex_search(heading, std::regex("\\b" + exercise.name + "\\b")))
        known.insert(exercise.name);
    }
  }
  std::vector<tool::Exercise> chosen = catalog.select(asked);
  if (asked.empty() && !known.empty())
    std::erase_if(chosen, [&](const tool::Exercise& each) { return !known.contains(each.name); });
  for (const tool::Exercise& exercise : known.empty() ? catalog.exercises : chosen)
    known.insert(exercise.name);
  store_fields(file, {{"exercises", known}});
  return chosen;
}

Marks Gradebook::load(const std::string& student) const {
  const Path file = results() / (student + ".json");
  if (!exists(file)) return {};
  return read_stored(file, [](const Json& json) { return json.at("exercises").get<Marks>(); });
}

void Gradebook::save(const std::string& student, const Marks& marks) const {
  sys::write_file(results() / (student + ".json"),
                  tool::json_text({{"format", stored_format}, {"exercises", marks}}));
}

Checksums Gradebook::load_checksums() const {
  const Path file = folder / "written.json";
  if (!exists(file)) return {};
  return read_stored(file, [](const Json& json) { return json.at("files").get<Checksums>(); });
}

void Gradebook::save_checksums(const Checksums& checksums) const {
  sys::write_file(folder / "written.json",
                  tool::json_text({{"format", stored_format}, {"files", checksums}}));
}

FolderLock::FolderLock(const Path& folder) {
  create_directories(folder);
  file_ = ::open((folder / lock_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (file_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write in " + folder.string());
  }
  // Some cluster file systems have no locks, and give another error.
  if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(file_);
    throw std::runtime_error("another ./workbook class is using " + folder.string());
  }
}

FolderLock::~FolderLock() { close(file_); }

}  // namespace classes
