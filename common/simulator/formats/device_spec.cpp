#include "common/simulator/include/device_spec.hpp"

#include <array>
#include <cctype>
#include <stdexcept>
#include <string>

namespace profile {
namespace {

constexpr double kib = 1 << 10;
constexpr double mib = 1 << 20;
constexpr double gib = 1 << 30;

// From the programming guide's tables of compute capabilities, and NVIDIA's data sheets. Desktop
// cards add halves into floats at half the rate of their tensor cores.
// clang-format off
//                            sm threads blocks  shared       L1    float double tensor
constexpr Architecture turing{75,  1024,   16,   64 * kib,  96 * kib,  64,   2,   512};
constexpr Architecture ampere{80,  2048,   32,  164 * kib, 192 * kib,  64,  32,  1024};
constexpr Architecture rtx_30{86,  1536,   16,  100 * kib, 128 * kib, 128,   2,   256};
constexpr Architecture rtx_40{89,  1536,   24,  100 * kib, 128 * kib, 128,   2,   256};
constexpr Architecture hopper{90,  2048,   32,  228 * kib, 256 * kib, 128,  64,  2048};

constexpr std::array models{
    //       name                SMs  hertz    memory      L2      DRAM   PCIe
    GpuModel{"H100",     hopper, 132, 1.98e9,  80 * gib, 50 * mib, 3352e9, 55e9, /*is_measured=*/true},
    GpuModel{"H200",     hopper, 132, 1.98e9, 141 * gib, 50 * mib, 4800e9, 55e9},
    GpuModel{"A100",     ampere, 108, 1.41e9,  40 * gib, 40 * mib, 1555e9, 25e9},
    GpuModel{"T4",       turing,  40, 1.59e9,  16 * gib,  4 * mib,  320e9, 12e9},
    GpuModel{"RTX 3060", rtx_30,  28, 1.78e9,  12 * gib,  3 * mib,  360e9, 25e9},
    GpuModel{"RTX 3090", rtx_30,  82, 1.70e9,  24 * gib,  6 * mib,  936e9, 25e9},
    GpuModel{"RTX 4060", rtx_40,  24, 2.46e9,   8 * gib, 24 * mib,  272e9, 12e9},
    GpuModel{"RTX 4090", rtx_40, 128, 2.52e9,  24 * gib, 72 * mib, 1008e9, 25e9},
};
// clang-format on

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

}  // namespace

double GpuModel::dram_bytes_per_second() const {
  return measured::share_of_dram_peak * peak_bytes_per_second;
}

double GpuModel::l2_sectors_per_second() const {
  return measured::l2_sectors_per_cycle * multiprocessors * hertz;
}

std::span<const GpuModel> gpu_models() { return models; }

const GpuModel& gpu_model(std::string_view name) {
  std::string names;
  for (const GpuModel& model : models) {
    if (letters_of(model.name) == letters_of(name)) return model;
    names += (names.empty() ? "" : ", ") + std::string(model.name);
  }
  throw std::runtime_error("there is no card '" + std::string(name) + "'; there are " + names);
}

}  // namespace profile
