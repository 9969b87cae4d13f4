// Every file that one student handed in, with their archives unpacked.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/intake/archives.hpp"
#include "common/course/classroom/intake/roster.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

struct File {
  Path name;  // as the student would know it: work.zip/exercises/chNN/name.cu
  Path path;
  std::uint64_t upload_number = 0;  // larger if Canvas got it later

  // Throws Unreadable if it is a link, too large, or not text.
  std::string text() const;
};

class Submission {
 public:
  Submission(const tool::Catalog& catalog, const Student& student);

  // Without litter, and without the workbook's own folders if those came along.
  const std::vector<File>& files() const { return files_; }

  // A sentence for each archive or folder that could not be read.
  const std::vector<std::string>& damage() const { return damage_; }

 private:
  void add_whole(const Path& path, const Path& name, int depth);
  void add(const Path& path, const Path& name, int depth);
  void turn_into_text(const tool::Catalog& catalog, File& entry);

  sys::ScratchFolder scratch_;
  int scratch_files_ = 0;
  Allowance unpacked_{20'000, 1};
  Allowance listed_{20'000, 1};
  std::vector<File> files_;
  std::vector<std::string> damage_;
};

}  // namespace classes
