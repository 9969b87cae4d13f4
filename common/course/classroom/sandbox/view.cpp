#include "common/course/classroom/sandbox/view.hpp"

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "common/course/classroom/handout/handout.hpp"

namespace classes {
namespace {

enum class Mount { folder_or_file, link, cover };

// Not all of /etc, which holds passwords and keys that root could read.
std::vector<Path> system_paths() {
  std::vector<Path> paths{"/usr",
                          "/opt",
                          "/bin",
                          "/sbin",
                          "/lib",
                          "/lib64",
                          "/sys",
                          "/etc/ld.so.cache",
                          "/etc/alternatives",
                          "/etc/nvcc.profile",
                          "/usr/local/nvidia"};
  for (const char* variable : {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH"}) {
    const char* value = std::getenv(variable);
    for (const Path folder : sys::split(value != nullptr ? value : "", ':'))
      paths.push_back(folder);
  }
  return paths;
}

std::vector<Path> workbook_paths(const tool::Catalog& catalog) {
  std::vector<Path> paths = grader_files(catalog);
  // Each mount slows every student's start, and a folder of the tests' objects holds no secret.
  for (Path& path : paths) {
    if (path.extension() == ".o") path = path.parent_path();
  }
  paths.insert(paths.end(), {catalog.root / "common", catalog.build / "catalog.json",
                             catalog.build / "workbook-sandbox-init"});
  for (const Path& compiler : {catalog.tools.cxx, catalog.tools.nvcc}) {
    paths.push_back(compiler.parent_path().parent_path());
    paths.push_back(canonical(compiler).parent_path().parent_path());
  }
  for (const Path& chapter : children(catalog.root / "chapters")) {
    if (!is_directory(chapter)) continue;
    for (const Path& path : children(chapter)) {
      const bool wanted = is_for_students(path.lexically_relative(catalog.root));
      if (wanted && !is_symlink(path)) paths.push_back(path);
    }
  }
  return paths;
}

// In order of path, so that a folder comes before what it holds.
Command options_for(const std::map<Path, Mount>& mounts) {
  Command options;
  std::vector<std::pair<Path, Mount>> above;
  for (const auto& [path, mount] : mounts) {
    while (!above.empty() && !is_within(path, above.back().first)) above.pop_back();
    const bool visible = !above.empty() && above.back().second != Mount::cover;
    if (visible != (mount == Mount::cover)) continue;  // as it should be already
    above.emplace_back(path, mount);
    options = options + (mount == Mount::folder_or_file ? Command{"--ro-bind", path, path}
                         : mount == Mount::link ? Command{"--symlink", canonical(path), path}
                         : is_directory(path)   ? Command{"--size", "1048576", "--tmpfs", path}
                                                : Command{"--ro-bind", "/dev/null", path});
  }
  return options;
}

}  // namespace

std::vector<Path> grader_files(const tool::Catalog& catalog) {
  std::set<Path> files{catalog.build / "workbook-worker"};
  const auto json = nlohmann::json::parse(sys::read_file(catalog.build / "catalog.json"));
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
  std::map<Path, Mount> mounts;
  for (const std::vector<Path>& paths : {system_paths(), workbook_paths(catalog), shown}) {
    for (const Path& path : paths) {
      std::error_code missing;
      const Path real = canonical(path, missing);
      if (missing || !path.is_absolute() || real == "/" || real == "/tmp") continue;
      mounts[(path / "").lexically_normal().parent_path()] = Mount::link;
      mounts[real] = Mount::folder_or_file;
    }
  }
  const Path scratch = std::filesystem::temp_directory_path();
  for (const std::vector<Path>& paths : {hidden, {catalog.root, catalog.build, scratch}}) {
    for (const Path& path : paths) {
      if (exists(path)) mounts[canonical(path)] = Mount::cover;
    }
  }
  return options_for(mounts) + Command{"--dir", catalog.student_folder()};
}

}  // namespace classes
