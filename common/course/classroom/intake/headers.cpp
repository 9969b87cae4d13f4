#include "common/course/classroom/intake/headers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <functional>
#include <regex>

namespace classes {
namespace {

std::vector<Path> includes_in(const std::string& text) {
  static const std::regex include(R"re(#\s*include\s*(?:"([^"]+)"|<(exercises/[^>]+)>))re");
  std::vector<Path> names;
  for (const std::string& line : sys::lines_of(text)) {
    if (line.find("include") == std::string::npos) continue;
    const std::string start = line.substr(0, 250);
    std::smatch parts;
    if (std::regex_search(start, parts, include)) names.emplace_back(parts.str(1) + parts.str(2));
  }
  return names;
}

// The files that `name` could mean: the one at that very path, or else any of that name.
std::vector<File> candidates(const Submission& submission, const File& includer, const Path& name) {
  const std::string beside = (includer.name.parent_path() / name).lexically_normal();
  const std::vector<std::function<bool(const Path&)>> tests{
      [&](const Path& other) { return other == beside; },
      [&](const Path& other) {
        return boost::iends_with("/" + other.string(), "/" + name.string());
      },
      [&](const Path& other) { return boost::iequals(other.string(), beside); },
      [&](const Path& other) { return plain_name(other) == plain_name(name); }};
  std::vector<File> found;
  for (const auto& test : tests) {
    std::ranges::copy_if(submission.files(), std::back_inserter(found), test, &File::name);
    std::erase_if(found, [&](const File& file) { return file.path == includer.path; });
    if (!found.empty()) break;
  }
  // A later upload of util.cuh is util-1.cuh, and replaces the one whose name is exact.
  if (found.empty() || found[0].upload_number == 0) return found;
  std::ranges::copy_if(submission.files(), std::back_inserter(found), [&](const File& file) {
    return !file.name.has_parent_path() && !includer.name.has_parent_path() &&
           file.path != includer.path &&
           boost::iequals(plain_name(file.name), name.filename().string());
  });
  const std::uint64_t latest = std::ranges::max(found, {}, &File::upload_number).upload_number;
  std::erase_if(found, [&](const File& file) { return file.upload_number < latest; });
  return found;
}

}  // namespace

std::string only_text(const std::vector<File>& files) {
  std::string text = files.at(0).text();
  for (const File& other : files) {
    if (sys::lines_of(other.text()) == sys::lines_of(text)) continue;
    throw Ambiguous(fmt::format("{} and {} differ", files[0].name.string(), other.name.string()));
  }
  return text;
}

void add_with_headers(const tool::Catalog& catalog, const Submission& submission, const File& file,
                      const Path& place, Answers& answers) {
  const std::string text = file.text();
  if (const auto [taken, is_new] = answers.try_emplace(place, text); !is_new) {
    if (sys::lines_of(taken->second) == sys::lines_of(text)) return;
    throw Ambiguous(fmt::format("two different files are needed as {}", place.string()));
  }
  if (answers.size() > 200) throw Unreadable("the answers include more than 200 files");
  if (place.string().size() > 200 || std::ranges::any_of(place.parent_path(), is_source)) {
    throw Unreadable(fmt::format("a header cannot be placed at {}", place.string()));
  }

  for (const Path& name : includes_in(text)) {
    // The workbook's headers are always the instructor's.
    const bool from_root = is_within(name, "exercises");
    if (!is_source(name) || name.is_absolute()) continue;
    if (!from_root && is_regular_file(catalog.root / name)) continue;
    const Path wanted =
        (from_root ? name : "exercises" / place.parent_path() / name).lexically_normal();
    if (!is_within(wanted, "exercises")) continue;
    const std::vector<File> found = candidates(submission, file, name);
    if (found.empty()) continue;
    only_text(found);
    add_with_headers(catalog, submission, found[0], wanted.lexically_relative("exercises"),
                     answers);
  }
}

}  // namespace classes
