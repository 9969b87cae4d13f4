// Archives, through libarchive: unpacking those of strangers, and packing the handout.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "common/course/classroom/intake/names.hpp"
#include "common/support/outputs.hpp"

namespace classes {

constexpr std::int64_t largest_source = 1 << 20;

// The fault is in what was handed in, and not in this machine.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// How much may be unpacked. An archive inside another draws on the same allowance.
class Allowance {
 public:
  Allowance(std::int64_t files, std::int64_t gigabytes) : files_(files), gigabytes_(gigabytes) {}

  // Throws Unreadable when it runs out.
  void spend(std::int64_t files, std::int64_t bytes);

 private:
  std::int64_t files_;
  std::int64_t gigabytes_;
  std::int64_t files_spent_ = 0;
  std::int64_t bytes_spent_ = 0;
};

// Unpacks what grading needs: sources, metadata and inner archives whole, other files empty, and
// links as links to nothing. Every path is kept inside `folder`, and no entry replaces another.
// `encoding` is that of a zip file's names, if they are not UTF-8.
void unpack(const Path& file, const Path& folder, Allowance& allowance,
            const std::string& encoding = "");

// Recognises an archive that has entries of all these names.
sys::Recogniser archive_with(const std::set<Path>& names);

using Files = std::map<Path, Path>;  // the file or link behind each name

// Writes the kind of archive that the ending of `file` asks for.
void pack(const Path& file, const Files& entries);

// Throws if pack() would not know that ending.
void require_archive_name(const Path& file);

}  // namespace classes
