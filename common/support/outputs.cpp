#include "common/support/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace sys {
namespace {

// Where a write to `path` ends up. A link may lead to a file that does not exist yet.
Path destination_of(const Path& path) {
  const bool dangles = is_symlink(path) && !exists(path);
  return dangles ? destination_of(path.parent_path() / read_symlink(path))
                 : absolute(path).lexically_normal();
}

bool is_same_file(const Path& one, const Path& other) {
  const Path a = destination_of(one);
  const Path b = destination_of(other);
  std::error_code not_comparable;
  return equivalent(a, b, not_comparable) || weakly_canonical(a.parent_path()) / a.filename() ==
                                                 weakly_canonical(b.parent_path()) / b.filename();
}

}  // namespace

void check_outputs(const std::vector<Output>& outputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto& [path, kind, is_earlier] = *output;
    if (path.empty()) continue;
    for (auto other = outputs.begin(); other != output; ++other) {
      if (other->path.empty() || !is_same_file(path, other->path)) continue;
      throw std::runtime_error(fmt::format("the {} and the {} cannot both be written to {}",
                                           other->kind, kind, path.string()));
    }
    if (is_directory(path)) {
      throw std::runtime_error(
          fmt::format("{} is a folder. Name a file for the {}", path.string(), kind));
    }
    if (is_regular_file(path) && file_size(path) > 0 && !is_earlier(path)) {
      throw std::runtime_error(fmt::format(
          "{} already exists and is not an earlier {}, so it was not replaced. Choose another "
          "name, or move that file",
          path.string(), kind));
    }
  }
}

Recogniser json_with(const std::vector<std::string>& keys) {
  return [keys](const Path& file) {
    const auto json = nlohmann::ordered_json::parse(read_file(file), nullptr, false);
    return std::ranges::all_of(keys, [&](const std::string& key) { return json.contains(key); });
  };
}

Recogniser text_with(const std::vector<std::string>& texts) {
  return [texts](const Path& file) {
    const std::string content = read_file(file);
    return std::ranges::all_of(
        texts, [&](const std::string& text) { return content.find(text) != std::string::npos; });
  };
}

}  // namespace sys
