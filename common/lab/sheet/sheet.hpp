// A CSV file: facts about the run on lines that start with #, then a header, then rows.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/support/figures.hpp"
#include "common/support/files.hpp"

namespace lab {

// Findings are full of numbers, so a lab writes these without a prefix.
using sys::count;
using sys::duration;
using sys::figure;

// Cells by the name of their column. One that is absent is empty.
using Row = std::map<std::string, std::string>;

struct Sheet {
  std::vector<std::string> columns = {};
  std::vector<Row> rows = {};
  std::vector<std::pair<std::string, std::string>> facts = {};  // a key may come several times

  // Adds one fact for each line of `text`.
  void add_fact(const std::string& key, const std::string& text);
  std::vector<std::string> all(const std::string& key) const;
  std::string fact(const std::string& key) const;  // the first, or nothing

  // The different cells of a column, in the order in which they first come.
  std::vector<std::string> distinct(const std::string& column) const;

  // Throws an error that names the file if it is damaged, or of another format.
  static Sheet read(const sys::Path& file);
  void write(const sys::Path& file) const;
};

std::string cell(const Row& row, const std::string& column);

// NaN if the cell is empty. Throws if it holds something else than a number.
double number_in(const Row& row, const std::string& column);

// One of the sheet's values, with its unit if it is a time.
std::string shown(const Sheet& sheet, double value);

// A number as a cell holds it: empty for NaN.
std::string to_cell(double value);

}  // namespace lab
