// Writes the files in a class's folder that a person may have edited since the last run.
//
// written.json has a checksum of each file as it was written. A file that no longer matches, or was
// never listed, is copied into kept/ before it is replaced, and no run changes anything there.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/gradebook/gradebook.hpp"

namespace classes {

// Every path is that of a file or folder within the class's folder.
class WrittenFiles {
 public:
  explicit WrittenFiles(Gradebook book);

  void write(const Path& file, const std::string& content);

  // The same, but grades.csv first becomes grades.previous.csv, if it differs.
  void write_keeping_previous(const Path& file, const std::string& content);

  // Gives `folder` the files that `source` has, and no others.
  void copy_folder(const Path& source, const Path& folder);

  void remove(const Path& file);

  void save() const;

  // For the instructor: what this run has put into kept/, if anything.
  std::string report() const;

 private:
  std::string name_of(const Path& file) const;
  void keep_if_edited(const Path& file);

  Gradebook book_;
  Checksums checksums_;
  std::vector<std::string> kept_;
};

}  // namespace classes
