#include "common/simulator/runtime/ptx.hpp"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>

#include "common/simulator/runtime/report.hpp"

namespace sim {
namespace {

struct Kernel {
  AccessWidths widths;
  std::size_t shared_bytes = 0;
};

SIM_STATE std::map<std::string, Kernel> kernels;

// A kernel's signature, in a form on which the names of its entry and of its body agree.
std::string signature(const std::string& mangled) {
  std::string name = boost::core::demangle(mangled.c_str());
  if (name.starts_with("void ")) name.erase(0, 5);
  return name.substr(0, name.rfind("::{lambda"));
}

// `instruction` is such as "ld.global.nc.v4.f32". Without a state space it may reach either memory.
void learn(const std::string& instruction, AccessWidths& widths) {
  const auto has = [&](const char* part) { return instruction.find(part) != std::string::npos; };
  const bool store = instruction.starts_with("st.");
  if (!(store || instruction.starts_with("ld.")) || has(".param") || has(".local") ||
      has(".const")) {
    return;
  }
  const std::size_t digits = instruction.find_last_not_of("0123456789") + 1;
  if (digits == instruction.size()) return;
  const std::size_t count = has(".v4") || has(".v8") ? 4 : has(".v2") ? 2 : 1;
  const std::size_t bytes =
      std::min<std::size_t>(16, count * std::stoul(instruction.substr(digits)) / 8);
  for (const bool shared : {false, true}) {
    std::size_t& widest = widths.of(shared, store);
    if (!has(shared ? ".global" : ".shared")) widest = std::max(widest, bytes);
  }
}

// `declaration` is such as ".align 4 .b8 tile[4096]". Dynamic shared memory has no size.
std::size_t array_bytes(const std::string& declaration) {
  const std::size_t bracket = declaration.find('[');
  return bracket == std::string::npos ? 0 : std::strtoul(&declaration[bracket + 1], nullptr, 10);
}

}  // namespace

void learn_from_ptx(std::string_view ptx) {
  // Functions that were not inlined come first, and count for every kernel after them.
  Kernel functions;
  Kernel* current = &functions;
  std::istringstream words{std::string(ptx)};
  for (std::string word; words >> word;) {
    if (word == ".func") {
      current = &functions;
    } else if (word == ".entry" && words >> word) {
      current = &(kernels[signature(word.substr(0, word.find('(')))] = {functions.widths});
    } else if (word == ".shared" && std::getline(words, word, ';')) {
      current->shared_bytes += array_bytes(word);
    } else {
      learn(word, current->widths);
    }
  }
}

AccessWidths access_widths(const char* mangled_body) {
  const auto found = kernels.find(signature(mangled_body));
  return found != kernels.end() ? found->second.widths : AccessWidths(16);
}

std::size_t static_shared_bytes(const char* mangled_body) {
  const auto found = kernels.find(signature(mangled_body));
  return found != kernels.end() ? found->second.shared_bytes : 0;
}

}  // namespace sim
