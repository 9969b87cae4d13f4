#include "common/simulator/include/device_spec.hpp"

#include <cctype>
#include <stdexcept>
#include <string>

namespace sim::hardware {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

}  // namespace

double DeviceSpec::dram_bytes_per_second() const {
  return measured::share_of_dram_peak * peak_bytes_per_second;
}

double DeviceSpec::l2_sectors_per_second() const {
  return measured::l2_sectors_per_cycle * multiprocessors * hertz;
}

const DeviceSpec& device_spec(std::string_view name) {
  std::string names;
  for (const DeviceSpec& model : device_specs) {
    if (letters_of(model.name) == letters_of(name)) return model;
    names += (names.empty() ? "" : ", ") + std::string(model.name);
  }
  throw std::runtime_error("there is no card '" + std::string(name) + "'; there are " + names);
}

}  // namespace sim::hardware
