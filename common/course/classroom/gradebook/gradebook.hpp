// The folder that a class's grades go to, and what it remembers from run to run.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "common/course/classroom/intake/names.hpp"
#include "common/course/classroom/jobs/mark.hpp"

namespace classes {

using Json = nlohmann::ordered_json;

Json number_or_null(std::optional<double> number);

// For a JSON file that has a format number. A file that does not exist has no fields, and storing
// some fields keeps the others.
Json load_fields(const Path& file);
void store_fields(const Path& file, const Json& fields);

// Absolute, with no links and no slash at the end. It need not exist.
Path real_folder(const Path& folder);

std::vector<std::string> names_of(const std::vector<tool::Exercise>& exercises);

using Checksums = std::map<std::string, std::uint32_t>;  // by a file's name in the folder

struct Gradebook {
  Path folder;

  Path answers(const std::string& student) const {
    return folder / "answers" / student / "exercises";
  }
  Path feedback(const std::string& student) const {
    return folder / "feedback" / (student + ".txt");
  }
  Path results() const { return folder / "results"; }
  Path settings() const { return folder / "class.json"; }
  Path work() const { return folder / "work"; }  // emptied by each run
  Path unpacked() const { return work() / "download"; }

  // Starts a new folder, or returns the seed of the class that is in it. Throws if the folder holds
  // something else, or if `wanted` is not that seed and the class is not to be graded `afresh`.
  std::uint64_t open(std::optional<std::uint64_t> wanted, bool afresh) const;

  // Those that are `asked` for, or else those that the workbook had when this folder was made, and
  // any that have been asked for since. So new chapters do not change a running class's totals.
  std::vector<tool::Exercise> choose_exercises(const tool::Catalog& catalog,
                                               const std::vector<std::string>& asked) const;

  Marks load(const std::string& student) const;
  void save(const std::string& student, const Marks& marks) const;

  Checksums load_checksums() const;
  void save_checksums(const Checksums& checksums) const;
};

// Held for as long as a run uses the folder. Throws if another run has it.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int file_;
};

}  // namespace classes
