#include "common/course/classroom/sandbox/view.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "common/course/classroom/handout/handout.hpp"
#include "common/course/classroom/sandbox/compilers.hpp"
#include "common/course/judge/withheld.hpp"

namespace classes {
namespace {

enum class Mount { folder_or_file, link, empty_folder };

// Only software. The rest of /usr and /opt may hold anyone's files, and /etc holds keys.
const std::vector<Path> system_paths{"/bin",
                                     "/sbin",
                                     "/lib",
                                     "/lib64",
                                     "/sys",
                                     "/usr/bin",
                                     "/usr/sbin",
                                     "/usr/lib",
                                     "/usr/lib64",
                                     "/usr/libexec",
                                     "/usr/include",
                                     "/usr/local/lib",
                                     "/usr/local/nvidia",
                                     "/etc/ld.so.cache",
                                     "/etc/alternatives",
                                     "/etc/nvcc.profile"};

std::vector<Path> workbook_paths(const tool::Catalog& catalog) {
  std::vector<Path> paths = shared_grader_files(catalog);
  for (const tool::Exercise& exercise : catalog.exercises)
    std::ranges::copy(judge_files(exercise.judges), std::back_inserter(paths));
  // Each mount slows every student's start, and a folder of the tests' objects holds no secret.
  for (Path& path : paths) {
    if (path.extension() == ".o") path = path.parent_path();
  }
  paths.insert(paths.end(),
               {catalog.build / "catalog.json", catalog.build / "workbook-sandbox-init"});
  std::vector<Path> folders = children(catalog.root / "chapters");
  folders.push_back(catalog.root / "common");
  for (const Path& folder : folders) {
    if (!is_directory(folder)) continue;
    for (const Path& path : children(folder)) {
      const bool wanted = is_for_students(path.lexically_relative(catalog.root));
      if (wanted && !is_symlink(path)) paths.push_back(path);
    }
  }
  return paths;
}

std::vector<Path> real_paths(const std::vector<Path>& paths) {
  std::vector<Path> real;
  for (const Path& path : paths) {
    std::error_code missing;
    if (const Path found = canonical(path, missing); !missing) real.push_back(found);
  }
  return real;
}

class View {
 public:
  View(const tool::Catalog& catalog, const std::vector<Path>& hidden)
      : secret_(real_paths(hidden)) {
    std::ranges::copy(tool::withheld_folders(catalog), std::back_inserter(secret_));
    const char* home = std::getenv("HOME");
    const passwd* account = getpwuid(getuid());
    private_ = real_paths({home != nullptr ? home : "", account != nullptr ? account->pw_dir : "",
                           catalog.root, catalog.build, std::filesystem::temp_directory_path()});
    std::ranges::copy(secret_, std::back_inserter(private_));
  }

  // The private folder that showing `path` would reveal, or an empty path.
  Path would_reveal(const Path& path) const {
    for (const Path& real : real_paths({path})) {
      for (const Path& folder : private_) {
        if (is_within(folder, real)) return folder;
      }
      for (const Path& folder : secret_) {
        if (is_within(real, folder)) return folder;
      }
    }
    return {};
  }

  // Does nothing if the path is missing, or would reveal something.
  void show(const Path& path) {
    if (path.is_absolute() && !real_paths({path}).empty() && would_reveal(path).empty())
      mounts_[copy_links(path)] = Mount::folder_or_file;
  }

  // As much of it as reveals nothing.
  void show_around(const Path& path) {
    if (would_reveal(path).empty()) return show(path);
    if (std::ranges::count(private_, canonical(path)) > 0 || !is_directory(path)) return;
    for (const Path& child : children(path)) {
      if (!is_symlink(child)) show_around(child);
    }
    copy_links(path);
  }

  // In order of path, so that a folder comes before what it holds.
  Command options() const {
    Command options;
    std::optional<Path> mounted;
    for (const auto& [path, mount] : mounts_) {
      if (mounted && is_within(path, *mounted)) continue;
      if (mount == Mount::folder_or_file) mounted = path;
      options = options + (mount == Mount::folder_or_file ? Command{"--ro-bind", path, path}
                           : mount == Mount::link ? Command{"--symlink", read_symlink(path), path}
                                                  : Command{"--dir", path});
    }
    return options;
  }

 private:
  // Adds each link and folder on the way, so that the path leads to the same place inside the
  // sandbox. Returns that place.
  Path copy_links(const Path& path) {
    Path real = "/";
    for (const Path& part : path.relative_path()) {
      if (part == "..") {
        if (real != "/") mounts_.try_emplace(real, Mount::empty_folder);
        real = real.parent_path();
      } else if (const Path next = real / part; !part.empty() && part != ".") {
        if (is_symlink(next)) mounts_[next] = Mount::link;
        real = is_symlink(next) ? copy_links(real / read_symlink(next)) : next;
      }
    }
    return real;
  }

  std::vector<Path> secret_;   // no part of these is shown
  std::vector<Path> private_;  // parts of these may be, but never the whole
  std::map<Path, Mount> mounts_;
};

}  // namespace

std::vector<Path> judge_files(const tool::Judges& judges) {
  std::vector<Path> files;
  for (const Path file : Command{judges.on_simulator, judges.on_gpu, judges.hidden_on_simulator,
                                 judges.hidden_on_gpu, judges.runner, judges.receivers} +
                             judges.test_objects + judges.hidden_objects) {
    if (exists(file)) files.push_back(file.lexically_normal());
  }
  return files;
}

std::vector<Path> shared_grader_files(const tool::Catalog& catalog) {
  std::set<Path> files{catalog.build / "workbook-worker"};
  auto json = nlohmann::json::parse(sys::read_file(catalog.file));
  for (const char* key : {"exercises", "checkup_judges", "programs_tool"}) json.erase(key);
  for (const auto& value : json.flatten()) {
    if (!value.is_string()) continue;
    for (const std::string& word : sys::split(value.get<std::string>(), ';')) {
      const std::string search_path = "-Wl,-rpath,";
      const Path path = word.substr(word.starts_with(search_path) ? search_path.size() : 0);
      if (path.is_absolute() && exists(path) && path != catalog.root && path != catalog.build) {
        files.insert(path.lexically_normal());
      }
    }
  }
  return {files.begin(), files.end()};
}

Command view_options(const tool::Catalog& catalog, const std::vector<Path>& shown,
                     const std::vector<Path>& hidden) {
  View view(catalog, hidden);
  for (const Path& path : shown) {
    if (const Path folder = view.would_reveal(path); !folder.empty()) {
      throw std::runtime_error("the sandbox cannot show " + path.string() +
                               ", because students' code could then read files in " +
                               folder.string() + ". Give --show only the compiler's own folders");
    }
    view.show(path);
  }
  for (const Path& path : system_paths) view.show_around(path);
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  for (const Path path : sys::split(libraries != nullptr ? libraries : "", ':')) view.show(path);
  for (const Path& path : compiler_paths(catalog.tools)) view.show(path);
  for (const Path& path : workbook_paths(catalog)) view.show(path);
  return view.options() + Command{"--dir", catalog.student_folder()};
}

}  // namespace classes
