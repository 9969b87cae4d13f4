// The program's commands. Each returns the exit status; an exception means status 2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/course/judge/catalog.hpp"

namespace tool {

using Names = std::vector<std::string>;

struct GradeOptions {
  Names what;
  std::string from;
  std::string json;
  std::optional<std::uint64_t> seed;
  bool thorough = false;
  bool lists_problems = false;
};

int board_command(const Catalog& catalog);
int grade_command(const Catalog& catalog, const GradeOptions& options);
int hint_command(const Catalog& catalog, const Names& what);
int reset_command(const Catalog& catalog, const Names& what);
int solution_command(const Catalog& catalog, const std::string& name, bool anyway);
int watch_command(const Catalog& catalog, const Names& what);
int new_command(const Catalog& catalog, const std::string& chapter, const std::string& name);
int doctor_command(const Catalog& catalog);

// Where to read about it, and which file to edit.
void print_next(const Catalog& catalog, const Exercise& exercise);

// For CTest. With no `kind`, grades the exercise; with one, reports that check of the latest grade.
int ctest_command(const Catalog& catalog, const std::string& exercise, const std::string& kind);

}  // namespace tool
