#include "common/course/judge/answer.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/crc.hpp>
#include <cctype>
#include <set>
#include <utility>

#include "common/course/judge/places.hpp"
#include "common/course/judge/withheld.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;

// With no lines of comment, since those of a skeleton may have been reworded since it was copied.
std::string bare_code(const Path& file) {
  std::string text = sys::read_file(file);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace(text, '\r', '\n');
  std::string code;
  for (std::string line : sys::lines_of(text)) {
    std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
    if (!line.starts_with("//")) code += line;
  }
  return code;
}

// The sources at the top of the folder and anywhere in its chapters.
void copy_sources(const Path& folder, const Path& target) {
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    const Path relative = entry->path().lexically_relative(folder);
    if (!relative.begin()->string().starts_with("ch")) entry.disable_recursion_pending();
    if (!is_source_ending(entry->path().extension()) || !entry->is_regular_file()) continue;
    create_directories((target / relative).parent_path());
    copy_file(entry->path(), target / relative);
  }
}

}  // namespace

bool is_source_ending(const std::string& ending) {
  static const std::set<std::string> endings{".cu",  ".cuh", ".h",   ".hh",
                                             ".hpp", ".hxx", ".inc", ".inl"};
  return endings.contains(ending);
}

bool is_started(const Catalog& catalog, const Exercise& exercise, const Path& folder) {
  const Path file = folder / exercise.file();
  const Path skeleton = catalog.skeleton(exercise);
  return is_regular_file(file) && (!exists(skeleton) || bare_code(file) != bare_code(skeleton));
}

std::vector<Exercise> with_plain_answers(const Catalog& catalog, std::vector<Exercise> exercises) {
  std::erase_if(exercises, [&](const Exercise& exercise) {
    return !exists(plain_folder(catalog) / exercise.file());
  });
  return exercises;
}

std::uint32_t checksum(const Path& file) {
  const std::string content = is_regular_file(file) ? sys::read_file(file) : "";
  boost::crc_32_type crc;
  crc.process_bytes(content.data(), content.size());
  return crc.checksum();
}

std::string display_path(const Path& path) {
  const Path relative = fs::proximate(path);
  return *relative.begin() == ".." ? fs::weakly_canonical(path) : relative;
}

Answer::Answer(const Catalog& catalog, Exercise exercise, const Path& folder)
    : exercise_(std::move(exercise)),
      shown_folder_(display_path(folder)),
      withheld_(withheld_folders(catalog)) {
  copy_sources(folder, scratch_ / "exercises");
  if (!exists(scratch_ / source())) {  // its chapter is a link, which the walk does not follow
    sys::write_file(scratch_ / source(), sys::read_file(folder / exercise_.file()));
  }
  for (const char* name : {"common", "chapters"}) {
    create_directory_symlink(catalog.root / name, scratch_ / name);
  }
  depends_on(source());
}

std::optional<Path> Answer::within_answers(const Path& file) const {
  Path relative = (scratch_ / file).lexically_normal().lexically_relative(scratch_ / "exercises");
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

bool Answer::may_not_include(const Path& file) const {
  std::error_code missing;
  const Path real = canonical(scratch_ / file, missing);
  return !missing && std::ranges::any_of(withheld_, [&](const Path& folder) {
    return sys::is_within(real, folder);
  });
}

std::optional<Location> Answer::locate(const Path& file, int line) const {
  const std::optional<Path> relative = within_answers(file);
  return relative ? read_location(scratch_ / file, line, shown_folder_ / *relative) : std::nullopt;
}

std::string Answer::with_student_paths(std::string text) const {
  boost::replace_all(text, scratch().string() + "/", "");
  boost::replace_all(text, "exercises/ch", shown_folder_ + "/ch");
  return text;
}

void Answer::depends_on(const Path& file) {
  const std::optional<Path> relative = within_answers(file);
  if (relative && is_regular_file(scratch_ / file)) sources_[*relative] = checksum(scratch_ / file);
}

}  // namespace tool
