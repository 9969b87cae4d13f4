#include "common/lab/measure/findings.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

const Point missing{"", NAN, NAN, NAN};

}  // namespace

double Series::at(double x) const {
  const auto found = std::ranges::find(points, x, &Point::x);
  return found == points.end() ? NAN : found->value;
}

double Series::at(const std::string& name) const {
  const auto found = std::ranges::find(points, name, &Point::name);
  return found == points.end() ? NAN : found->value;
}

Point Series::first() const { return points.empty() ? missing : points.front(); }

Point Series::last() const { return points.empty() ? missing : points.back(); }

Point Series::lowest() const {
  return points.empty() ? missing : std::ranges::min(points, {}, &Point::value);
}

Point Series::highest() const {
  return points.empty() ? missing : std::ranges::max(points, {}, &Point::value);
}

double Series::mean() const {
  double sum = 0;
  for (const Point& point : points) sum += point.value;
  return points.empty() ? NAN : sum / points.size();
}

Series Series::operator/(const Series& other) const {
  Series ratios;
  for (Point point : points) {
    point.value /= point.name.empty() ? other.at(point.x) : other.at(point.name);
    if (std::isfinite(point.value)) ratios.points.push_back(point);
  }
  return ratios;
}

Series Results::operator[](const std::string& series) const {
  Series found;
  for (const Row& row : sheet_.rows) {
    if (cell(row, "series") != series) continue;
    found.points.push_back(
        {cell(row, "name"), number_in(row, "x"), number_in(row, "y"), number_in(row, "value")});
  }
  return found;
}

std::string wins(const Series& challenger, const Series& rival, const std::string& variable) {
  const std::vector<Point> ratios = (challenger / rival).points;
  if (ratios.empty()) return "";
  const auto loses = [](const Point& ratio) { return ratio.value >= 1; };
  const auto from = std::find_if(ratios.rbegin(), ratios.rend(), loses).base();
  if (from == ratios.begin()) return "everywhere";
  if (from != ratios.end()) return fmt::format("from {} = {}", variable, count(from->x));
  return std::ranges::all_of(ratios, loses) ? "nowhere" : "only at some sizes";
}

std::string say(const std::string& pattern, const std::vector<std::string>& words) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const std::string& word : words) {
    if (word.empty()) return "";
    arguments.push_back(word);
  }
  return fmt::vformat(pattern, arguments);
}

}  // namespace lab
