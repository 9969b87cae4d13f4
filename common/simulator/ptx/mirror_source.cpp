// Writes the C++ of the mirrors.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <set>

#include "common/simulator/include/ptx_tools.hpp"
#include "common/simulator/ptx/debug_info.hpp"

namespace sim {
namespace {

using Kind = ptx::SourceType::Kind;

std::string identifier(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name.empty() || name == "this" ? "self" : name;
}

// Declares each type once, with the size and the offsets that it has on the device.
class Types {
 public:
  std::string name_of(const ptx::SourceType& type) {
    if (type.kind == Kind::pointer)
      return type.element->bytes == 0 ? "void*" : pointer_to(*type.element);
    if (type.kind == Kind::array) {
      std::string extents;
      for (const std::size_t extent : type.extents)
        extents += fmt::format("[{}]", std::max<std::size_t>(extent, 1));
      return fmt::format("__typeof__({}{})", name_of(*type.element), extents);
    }
    if (type.kind == Kind::boolean) return "bool";
    if (type.kind == Kind::floating) return type.bytes == 4 ? "float" : "double";
    if (type.kind == Kind::record || !std::has_single_bit(type.bytes) || type.bytes > 8)
      return define(type);
    const std::array integers{"char", "short", "int", "long"};
    return fmt::format("{}signed {}", type.kind == Kind::integer ? "" : "un",
                       integers[std::countr_zero(type.bytes)]);
  }

  std::string text;

 private:
  // The records that are pointed to wait their turn, since one may point to what holds it.
  std::string pointer_to(const ptx::SourceType& type) {
    if (type.kind != Kind::record) return type.kind == Kind::array ? "void*" : name_of(type) + '*';
    const std::string name = declare(type);
    pointed_to_.push_back(&type);
    return name + '*';
  }

  std::string declare(const ptx::SourceType& type) {
    const std::string name = type.name.empty() ? "unnamed" : identifier(type.name);
    const auto [found, is_new] =
        names_.try_emplace(&type, fmt::format("type{}::{}", names_.size(), name));
    if (is_new) text += fmt::format("namespace type{} {{ struct {}; }}\n", names_.size() - 1, name);
    return found->second;
  }

  std::string define(const ptx::SourceType& type) {
    std::string name = declare(type);
    if (!defined_.insert(&type).second) return name;
    std::string members;
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
      if (offset > end) members += fmt::format("char padding_{}[{}]; ", end, offset - end);
    };
    for (const auto& [member, offset, its_type] : type.members) {
      if (offset < end || its_type->bytes == 0) continue;
      pad_to(offset);
      members += fmt::format("{} {}; ", name_of(*its_type),
                             member.empty() ? fmt::format("base_{}", offset) : identifier(member));
      end = offset + its_type->bytes;
    }
    pad_to(type.bytes);
    text += fmt::format("struct [[gnu::packed]] {} {{ {}}};\n", name, members);
    return name;
  }

  std::map<const ptx::SourceType*, std::string> names_;
  std::set<const ptx::SourceType*> defined_;
  std::vector<const ptx::SourceType*> pointed_to_;

 public:
  void finish() {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t i = 0; i < pointed_to_.size(); ++i) define(*pointed_to_[i]);
  }
};

// Variables of one name and type, in different scopes, share one in the mirror.
std::string declare_variables(const ptx::Module& module, const ptx::Function& function,
                              const ptx::DebugInfo& info, Types& types) {
  std::map<std::string, std::string> type_by_name;
  std::string declarations;
  std::string places;
  int number = 0;
  for (const ptx::SourceVariable& variable : info.variables_of(function.name)) {
    const std::string type = types.name_of(*variable.type);
    const bool in_place = is_shown_in_place(module, function, variable);
    std::string name = identifier(variable.name);
    while (type_by_name.contains(name) && (type_by_name[name] != type || in_place)) name += '_';
    if (in_place) {
      declarations +=
          fmt::format("auto& {} = *({}*)::sim::address_of_variable({}); ", name, type, number);
    } else if (!type_by_name.contains(name)) {
      declarations += fmt::format("{} {}{{}}; ", type, name);
    }
    type_by_name[name] = in_place ? "" : type;
    places += fmt::format("&{}, ", name);
    ++number;
  }
  return fmt::format("{}void* const _variables[] = {{{}nullptr}}; ", declarations, places);
}

// Each line ends with this, so that a step leaves the line only for the thread's next one.
constexpr const char* follow =
    "while (auto _callee = ::sim::follow_thread(_variables, _location)) _callee(); "
    "goto *_lines[_location + 1];\n";

}  // namespace

std::string mirror_source(const std::vector<std::string>& texts,
                          const std::function<bool(const std::string&)>& is_shown) {
  std::vector<ptx::Module> modules;
  modules.reserve(texts.size());
  for (const std::string& text : texts) modules.push_back(ptx::read(text));
  std::string functions;
  std::string table;
  std::vector<ptx::DebugInfo> infos(modules.begin(), modules.end());
  Types types;
  int count = 0;
  for (const ptx::Module& module : modules) {
    const auto has_line = [&](const ptx::Location& at) {
      return at.line > 0 && module.files.contains(at.file) && is_shown(module.files.at(at.file));
    };
    const auto marker = [&](int file, int line) {
      return fmt::format("#line {} \"{}\"\n", line, module.files.at(file));
    };
    for (const auto& [symbol, function] : module.functions) {
      if (function.locations.empty() || !has_line(function.locations[0])) continue;
      std::set<std::pair<int, int>> lines;
      std::string labels;
      std::string shown;
      for (const ptx::Location& at : function.locations) {
        if (has_line(at)) lines.emplace(at.file, at.line);
        labels += has_line(at) ? fmt::format(", &&line_{}_{}", at.file, at.line) : ", &&leave";
        shown += has_line(at) ? '1' : '0';
      }
      const std::string name = identifier(ptx::plain_name(symbol));
      const std::string head = marker(function.locations[0].file, function.locations[0].line);
      functions += fmt::format("{}namespace device{} {{ void {}() {{\n", head, ++count, name);
      // gdb takes code of line 0 for part of the prologue, so it stops with the arguments set.
      functions +=
          fmt::format("#line 0\n{}::sim::fill_variables(_variables);\n",
                      declare_variables(module, function, infos[&module - modules.data()], types));
      functions += fmt::format("{}int _location; static void* const _lines[] = {{&&leave{}}}; {}",
                               head, labels, follow);
      for (const auto& [file, line] : lines)
        functions += fmt::format("{}line_{}_{}: {}", marker(file, line), file, line, follow);
      functions += marker(lines.rbegin()->first, lines.rbegin()->second) + "leave:; } }\n";
      table += fmt::format("{{\"{}\", device{}::{}, \"{}\"}},\n", symbol, count, name, shown);
    }
  }
  types.finish();
  return fmt::format(
      "#include \"common/simulator/include/mirror.hpp\"\n"
      "struct Index {{ unsigned x, y, z; }};\n"
      "namespace sim {{ extern Index shown_indices[4]; }}\n"
      "static Index &threadIdx = sim::shown_indices[0], &blockIdx = sim::shown_indices[1],\n"
      "             &blockDim = sim::shown_indices[2], &gridDim = sim::shown_indices[3];\n"
      "{}{}const sim::Mirror simulator_mirrors[] = {{{}{{}}}};\n",
      types.text, functions, table);
}

}  // namespace sim
