#include "common/course/classroom/intake/canvas_names.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <regex>

namespace classes {
namespace {

// A group's name may end in a number, and a file's may start with one. So in team_1_52_907_a.cu the
// user is 1 or 52. The first reading has the shorter name.
std::vector<CanvasName> readings_of(const std::string& name) {
  static const std::regex anonymous(
      R"((LATE_)?anon_([A-Za-z0-9]+)_(?:(\d{1,18})_(.+)|((?:text|link)\.html)))");
  static const std::regex upload(R"((?:(.*?)_)??(LATE_)?(\d+)_(\d{1,18})_(.+))");
  static const std::regex numbered(R"((\d{1,18})_(.+))");
  static const std::regex entry(R"((?:(.*?)_)??(LATE_)?(\d+)_((?:text|link)\.html))");
  const auto number = [](const std::string& digits) { return std::stoull("0" + digits); };
  std::smatch parts;
  if (std::regex_match(name, parts, anonymous))
    return {{"anon", parts[2], parts[1].matched, number(parts[3]), parts.str(4) + parts.str(5)}};

  std::vector<CanvasName> readings;
  if (std::regex_match(name, parts, upload)) {
    const CanvasName first{parts[1], parts[3], parts[2].matched, number(parts[4]), parts[5]};
    const std::string second_number = parts[4];
    readings.push_back(first);
    if (first.late) return readings;
    if (std::regex_match(first.upload, parts, numbered)) {
      readings.push_back(
          {first.student + "_" + first.id, second_number, false, number(parts[1]), parts[2]});
    }
  }
  if (std::regex_match(name, parts, entry))
    readings.push_back({parts[1], parts[3], parts[2].matched, 0, parts[4]});
  return readings;
}

// Files that were uploaded for one assignment have similar numbers. With no other file to go by, a
// group's number is short, and a site has more files than users.
bool is_of_numbered_group(const CanvasName& plain, const CanvasName& group,
                          std::optional<double> typical_file) {
  const bool is_short = plain.id.size() <= 3 && plain.id.size() < group.id.size();
  if (group.file_number == 0) return is_short;
  if (!typical_file) return is_short && group.file_number > plain.file_number;
  const auto distance = [&](const CanvasName& name) {
    return std::abs(std::log(name.file_number / *typical_file));
  };
  return distance(group) < distance(plain);
}

// Canvas gives each file a number of its own, so 2031_05_jo.zip and 2031_05_li.zip are not from it.
void drop_lookalikes(std::map<Path, CanvasName>& names) {
  std::map<std::pair<std::string, std::uint64_t>, int> uses;
  for (const auto& [path, name] : names) uses[{name.id, name.file_number}] += is_archive(path);
  std::erase_if(names, [&](const auto& each) {
    return is_archive(each.first) && uses[{each.second.id, each.second.file_number}] > 1;
  });
}

}  // namespace

std::map<Path, CanvasName> read_canvas_names(const std::vector<Path>& paths) {
  std::map<Path, std::vector<CanvasName>> all;
  std::vector<std::uint64_t> sure_numbers;
  for (const Path& path : paths) {
    if (is_directory(path)) continue;
    const std::vector<CanvasName> readings = readings_of(path.filename());
    if (!readings.empty()) all[path] = readings;
    if (readings.size() == 1 && readings[0].file_number > 0)
      sure_numbers.push_back(readings[0].file_number);
  }
  std::ranges::sort(sure_numbers);
  std::optional<double> typical_file;
  if (!sure_numbers.empty()) typical_file = sure_numbers[sure_numbers.size() / 2];

  std::map<Path, CanvasName> names;
  for (const auto& [path, readings] : all) {
    const bool is_second =
        readings.size() > 1 && is_of_numbered_group(readings[0], readings[1], typical_file);
    names[path] = readings[is_second ? 1 : 0];
  }
  drop_lookalikes(names);
  return names;
}

}  // namespace classes
