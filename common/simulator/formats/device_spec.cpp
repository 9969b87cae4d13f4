#include "common/simulator/include/device_spec.hpp"

#include <algorithm>
#include <cctype>
#include <set>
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

int architecture_of(const DeviceSpec& model) { return model.architecture.number; }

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

const DeviceSpec& device_spec(int architecture) {
  if (has_card_of(architecture))
    return *std::ranges::find(device_specs, architecture, architecture_of);
  std::set<int> numbers;
  for (const DeviceSpec& model : device_specs) numbers.insert(architecture_of(model));
  std::string names;
  for (const int number : numbers)
    names += (names.empty() ? "sm_" : ", sm_") + std::to_string(number);
  throw std::runtime_error("the simulator has no card of sm_" + std::to_string(architecture) +
                           "; it has " + names);
}

bool has_card_of(int architecture) {
  return std::ranges::count(device_specs, architecture, architecture_of) > 0;
}

}  // namespace sim::hardware
