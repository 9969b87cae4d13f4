#include "common/course/judge/newer_code.hpp"

#include <fmt/format.h>

#include <map>

#include "common/course/judge/tokens.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

using CodeByLine = std::map<std::pair<std::string, int>, std::string>;

// Empty if the file cannot be preprocessed for that architecture.
CodeByLine preprocess(const Toolchain& tools, toolchain::Target target,
                      const std::string& architecture, const Locator& locator) {
  const std::string output = target.source.filename().string() + ".lines";
  target.architecture = architecture;
  target.options = target.options + Command{"-E", "-o", output};
  if (!compile(tools, target).succeeded()) return {};
  const std::string text = sys::read_file(target.folder / output);
  remove(target.folder / output);
  std::map<std::string_view, bool> is_users;  // by file, since asking is slow
  CodeByLine lines;
  for (const Token& token : tokenize(text, [&](std::string_view file) {
         if (!is_users.contains(file)) is_users[file] = locator(file, 1).has_value();
         return is_users[file];
       }))
    lines[{std::string(token.file), token.line}] += token.text;
  return lines;
}

}  // namespace

bool is_simulated(const std::string& architecture) { return std::stoi(architecture) <= 90; }

std::string need_of_newer_card(const std::string& architecture, const std::string& newer,
                               const sys::Outcome& failure) {
  return fmt::format("needs a newer card than sm_{}, such as sm_{} ({})", architecture, newer,
                     toolchain::first_error(failure).text);
}

bool mentions_architecture(const Path& file) {
  const std::string text = sys::read_file(file);
  return text.find("__CUDA_ARCH") != std::string::npos ||
         text.find("NV_PROVIDES_SM") != std::string::npos ||
         text.find("NV_IS_EXACTLY_SM") != std::string::npos;
}

std::string note_on_newer_code(const Toolchain& tools, const toolchain::Target& target,
                               const Locator& locator) {
  CodeByLine present = preprocess(tools, target, target.architecture, locator);
  for (const std::string architecture : {"80", "86", "89", "90a", "100a", "120a"}) {
    if (!is_newer(tools, architecture, target.architecture)) continue;
    for (const auto& [place, code] : preprocess(tools, target, architecture, locator)) {
      if (code == present[place]) continue;
      const std::optional<Location> location = locator(place.first, place.second);
      if (!location) continue;
      return fmt::format(
          "Not checked: the code for a newer card, sm_{}, since this was built for sm_{}. It "
          "begins at\n"
          "  {}:{}   {}",
          std::stoi(architecture), target.architecture, location->file, location->line,
          sys::first_lines(location->code, 1));
    }
  }
  return "";
}

}  // namespace tool
