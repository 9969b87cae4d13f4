#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <clocale>
#include <map>
#include <string>

#include "common/course/classroom/intake/archives.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

using Catch::Matchers::ContainsSubstring;
using Texts = std::map<Path, std::string>;

inline const tool::Catalog& real_catalog() {
  static const tool::Catalog catalog = tool::Catalog::load(BUILD_FOLDER);
  return catalog;
}

inline void write_all(const Path& folder, const Texts& files) {
  for (const auto& [name, text] : files) sys::write_file(folder / name, text);
}

inline Texts read_all(const Path& folder) {
  Texts files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!is_regular_file(entry.symlink_status())) continue;
    files[entry.path().lexically_relative(folder)] = sys::read_file(entry);
  }
  return files;
}

inline void write_archive(const Path& archive, const Texts& files) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  const sys::ScratchFolder scratch;
  std::map<Path, Path> entries;
  for (const auto& [name, text] : files) {
    entries[name] = scratch / std::to_string(entries.size());
    sys::write_file(entries[name], text);
  }
  pack(archive, entries);
}

// A workbook of two exercises, so that tests do not depend on which chapters this copy has.
struct SmallWorkbook {
  SmallWorkbook() {
    write_all(root.path(), {{"chapters/ch01/skeleton/add.cu", "// TODO"},
                            {"chapters/ch01/README.md", ""},
                            {"chapters/ch02/skeleton/big_sum.cu", "// TODO"},
                            {"chapters/ch02/README.md", ""},
                            {"common/cuda/check.hpp", ""},
                            {"exercises/ch01/add.cu", "the instructor's own try"}});
  }

  sys::ScratchFolder root;
  tool::Catalog catalog{root.path(),
                        root / "build",
                        {},
                        {{"add", "ch01", "", 10, {"hazards", "speed"}, {}, {}},
                         {"big_sum", "ch02", "", 10, {}, {}, {}}}};
};

}  // namespace classes
