#include "common/course/classroom/intake/submission.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>
#include <span>

namespace classes {
namespace {

constexpr int deepest_archive = 3;

bool holds(const Path& folder, const char* name) { return exists(symlink_status(folder / name)); }

bool belongs_to_the_workbook(const Path& folder) {
  static const std::set<Path> own{"book", "build", "chapters", "common", "solutions", "tests"};
  const Path root = folder.parent_path();
  const bool in_workbook = holds(root, "exercises") && holds(root, "chapters");
  return (in_workbook && own.contains(folder.filename())) || holds(folder, "catalog.json");
}

}  // namespace

std::string File::text() const {
  const auto refuse = [&](const char* cause) { return Unreadable(name.string() + " " + cause); };
  // A link could name the solutions, or another student's work.
  if (!is_regular_file(symlink_status(path))) throw refuse("is a link, which is not followed");
  if (access(path.c_str(), R_OK) != 0) throw refuse("may not be read");
  if (file_size(path) > largest_source) throw refuse("is larger than 1 MB");
  std::string content = sys::read_file(path);
  if (content.find('\0') != std::string::npos) throw refuse("is UTF-16 or binary, not plain text");
  return content;
}

Submission::Submission(const tool::Catalog& catalog, const Student& student) {
  const bool has_editor = student.origin == Origin::canvas || student.origin == Origin::moodle;
  for (const auto& [path, name, number] : student.uploads) {
    const std::size_t before = files_.size();
    // A link at the top is the instructor's own doing.
    add_whole(is_directory(path) ? canonical(path) : path, name, 0);
    for (File& file : std::span(files_).subspan(before)) {
      file.upload_number = number;
      if (has_editor && is_text_entry(file.name)) turn_into_text(catalog, file);
    }
  }
}

void Submission::turn_into_text(const tool::Catalog& catalog, File& entry) {
  if (!is_regular_file(symlink_status(entry.path)) || file_size(entry.path) > largest_source)
    return;
  const Path script = catalog.root / "common/course/classroom/intake/text_entry.py";
  const sys::Outcome text = sys::run({"python3", "-B", script, absolute(entry.path)});
  if (!text.succeeded()) return damage_.push_back(entry.name.string() + " cannot be read as HTML");
  entry.path = scratch_ / std::to_string(++scratch_files_);
  sys::write_file(entry.path, text.output);
}

// Takes all of a folder or an archive, or none of it.
void Submission::add_whole(const Path& path, const Path& name, int depth) {
  const std::size_t before = files_.size();
  const auto refuse = [&](const std::string& cause) {
    files_.resize(before);
    damage_.push_back(fmt::format("{} {}", name.empty() ? "the folder" : name.string(), cause));
  };
  try {
    if (!is_archive(name) || !is_regular_file(symlink_status(path))) return add(path, name, depth);
    if (depth == deepest_archive) throw Unreadable("lies inside too many other archives");
    const Path folder = scratch_ / std::to_string(++scratch_files_);
    unpack(path, folder, unpacked_);
    add(folder, name, depth + 1);
  } catch (const Unreadable& error) {
    refuse(error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    if (error.code() != std::errc::permission_denied) throw;
    refuse("holds a folder that may not be read");
  }
}

void Submission::add(const Path& path, const Path& name, int depth) {
  listed_.spend(1, 0);
  if (!is_directory(symlink_status(path))) return files_.push_back({name, path});
  for (const Path& child : children(path)) {
    const auto status = symlink_status(child);
    if (is_litter(child) || (is_directory(status) && belongs_to_the_workbook(child))) continue;
    if (is_archive(child) && is_regular_file(status)) {
      add_whole(child, name / child.filename(), depth);
    } else {
      add(child, name / child.filename(), depth);
    }
  }
}

}  // namespace classes
