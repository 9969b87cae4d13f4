// Keeps programs' builds between runs, and knows which steps need no repeating.
#pragma once

#include <functional>

#include "common/course/judge/catalog.hpp"

namespace tool {

// While this exists, no other run can use the folder.
class BuildFolder {
 public:
  // The same key gets the same folder. The most recently used are kept, up to 200 MB.
  BuildFolder(const Catalog& catalog, const Command& key);
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

  // Leaves the file and its time alone if it has this content already.
  void write(const Path& name, const std::string& content) const;

  // Calls `make` unless the files that it returned last time are unchanged. It returns none to say
  // that it has failed.
  void update(const Path& product, const std::function<std::vector<Path>()>& make) const;

 private:
  Path path_;
  int lock_;
};

}  // namespace tool
