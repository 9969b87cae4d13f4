// The cells and lines of the spreadsheets that a class's folder holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace classes {

// Excel reads UTF-8 only after this mark.
inline const std::string byte_order_mark = "\xef\xbb\xbf";

// Quoted, and never taken for a formula.
std::string text_field(const std::string& raw);

std::string number_field(std::optional<double> number);
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace classes
