#include "common/course/classroom/gradebook/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "common/course/classroom/intake/names.hpp"

namespace classes {

std::string text_field(const std::string& raw) {
  const std::string text = shown(raw);
  if (text.empty()) return "";
  // A spreadsheet would run these as formulas, quoted or not.
  const bool is_formula = sys::trimmed(text).find_first_of("=+-@") == 0;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "",
                     boost::replace_all_copy(text, "\"", "\"\""));
}

std::string number_field(std::optional<double> number) {
  return number ? fmt::format("{:g}", *number) : "";
}

std::string csv_row(const std::vector<std::string>& fields) {
  return fmt::format("{}\r\n", fmt::join(fields, ","));
}

}  // namespace classes
