#include "common/support/figures.hpp"

#include <fmt/format.h>

#include <cmath>

namespace sys {
namespace {

std::string grouped(double whole) {
  return fmt::format("{}{}", whole < 0 ? "-" : "",
                     fmt::group_digits(static_cast<unsigned long long>(std::abs(whole))));
}

}  // namespace

std::string figure(double value) {
  if (!std::isfinite(value)) return "";
  const double rounded = std::stod(fmt::format("{:.3g}", value));
  const double size = std::abs(rounded);
  if (size >= 100 && size < 1e9) return grouped(rounded);
  return fmt::format(fmt::runtime(size == 0 ? "{}" : "{:#.3g}"), rounded);
}

std::string count(double value) {
  if (value != std::floor(value) || std::abs(value) >= 0x1p63) return figure(value);
  for (const int base : {2, 10}) {
    const double power = std::round(std::log(value) / std::log(base));
    if (value > 4096 && std::pow(base, power) == value) return fmt::format("{}^{}", base, power);
  }
  return grouped(value);
}

std::string amount(double value) {
  for (const auto& [unit, name] :
       {std::pair(1e12, "trillion"), {1e9, "billion"}, {1e6, "million"}}) {
    if (value >= 0.9995 * unit) return amount(value / unit) + ' ' + name;
  }
  return value >= 100 ? grouped(std::round(value)) : fmt::format("{:.3g}", value);
}

std::string bytes(double count) {
  for (const auto& [unit, name] : {std::pair(1e12, "TB"), {1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}}) {
    if (count >= unit) return figure(count / unit) + ' ' + name;
  }
  return fmt::format("{:.0f} bytes", count);
}

std::string duration(double seconds) {
  if (!std::isfinite(seconds)) return "";
  if (seconds < 1e-3) return figure(seconds * 1e6) + " µs";
  return seconds < 1 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

}  // namespace sys
