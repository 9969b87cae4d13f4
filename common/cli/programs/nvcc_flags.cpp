#include "common/cli/programs/nvcc_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>
#include <stdexcept>

#include "common/simulator/include/device_spec.hpp"

namespace tool {
namespace {

enum class FlagUse { architecture, standard, optimisation, relocatable, passed_on, ignored };

struct NvccFlag {
  const char* names;   // a pattern
  const char* values;  // a pattern; null if it takes none
  FlagUse use;
};

// nvcc passes its arguments through a shell, so no value may have a character that means anything
// there.
constexpr const char* plain_text = R"([-\w=,+./ ]+)";
constexpr const char* true_or_false = "true|false";

constexpr NvccFlag nvcc_flags[]{
    {"-arch|--gpu-architecture", R"((sm|compute)_\d{2,3}[af]?|native|all|all-major)",
     FlagUse::architecture},
    {"-gencode|--generate-code", R"(arch=compute_\d{2,3}[af]?,code=.+)", FlagUse::architecture},
    {"-std|--std", R"(c\+\+(03|11|14|17|20))", FlagUse::standard},
    {"-O|--optimize", "[0-3]", FlagUse::optimisation},
    {"-rdc|--relocatable-device-code", true_or_false, FlagUse::relocatable},
    {"--?(ftz|prec-div|prec-sqrt|fmad)", true_or_false, FlagUse::passed_on},
    {"--?maxrregcount", R"(\d{1,3})", FlagUse::passed_on},
    {"--?default-stream", "legacy|null|per-thread", FlagUse::passed_on},
    {"-Xcompiler|--compiler-options|-Xptxas|--ptxas-options", plain_text, FlagUse::passed_on},
    {"-U|--undefine-macro", R"(\w+)", FlagUse::passed_on},
    {"--?(use_fast_math|restrict|extra-device-vectorization)|-G|--device-debug|-w", nullptr,
     FlagUse::passed_on},
    // The workbook gives these itself, and links the toolkit's libraries.
    {"--?(expt-relaxed-constexpr|(expt-)?extended-lambda)|-lineinfo|--generate-line-info|-g|-m64|"
     "--?Wno-deprecated-gpu-targets|-l(cu\\w+|nvrtc|nvToolsExt|m|pthread|gomp)",
     nullptr, FlagUse::ignored},
    {"-code|--gpu-code|-t|--threads", plain_text, FlagUse::ignored}};

bool matches(const std::string& text, const char* pattern) {
  return std::regex_match(text, std::regex(pattern));
}

// -O3 is short for -O=3.
std::pair<std::string, std::optional<std::string>> name_and_value(const std::string& word) {
  std::smatch parts;
  if (std::regex_match(word, parts, std::regex(R"((-[OU])(\w+))")) ||
      std::regex_match(word, parts, std::regex("(-[^=]+)=(.*)")))
    return {parts.str(1), parts.str(2)};
  return {word, std::nullopt};
}

// A program is often built for several cards. The first that the simulator has is taken.
void add_architecture(NvccFlags& flags, const std::string& value) {
  std::smatch number;
  if (!std::regex_search(value, number, std::regex(R"(\d+[af]?)"))) return;
  if (flags.architecture.empty() || !sim::hardware::has_card_of(std::stoi(flags.architecture)))
    flags.architecture = number.str();
}

}  // namespace

NvccFlags take_nvcc_flags(std::vector<std::string>& words) {
  NvccFlags flags;
  std::vector<std::string> rest;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto parts = name_and_value(words[i]);
    const std::string& name = parts.first;
    const auto* flag = std::ranges::find_if(
        nvcc_flags, [&](const NvccFlag& known) { return matches(name, known.names); });
    if (flag == std::end(nvcc_flags) || (flag->values == nullptr && parts.second)) {
      rest.push_back(words[i]);
      continue;
    }
    std::string value = parts.second.value_or("");
    if (flag->values != nullptr && !parts.second && i + 1 < words.size()) value = words[++i];
    if (flag->values != nullptr && !matches(value, flag->values))
      throw std::runtime_error(fmt::format("{} cannot take '{}'", name, value));
    std::ranges::replace(value, ' ', ',');  // nvcc takes a list in either form

    if (flag->use == FlagUse::architecture) add_architecture(flags, value);
    if (flag->use == FlagUse::standard) flags.standard = value;
    if (flag->use == FlagUse::optimisation) flags.optimisation = value;
    if (flag->use == FlagUse::relocatable) flags.is_relocatable = value == "true";
    if (flag->use == FlagUse::passed_on)
      flags.others.push_back(value.empty() ? name : fmt::format("{}={}", name, value));
  }
  words = rest;
  return flags;
}

void require_simulated_card(const NvccFlags& flags) {
  if (!flags.architecture.empty()) sim::hardware::device_spec(std::stoi(flags.architecture));
}

}  // namespace tool
