#include "common/simulator/ptx/debug_info.hpp"

#include "common/simulator/ptx/dwarf.hpp"

namespace sim::ptx {

using dwarf::Attribute;
using dwarf::Cursor;
using dwarf::Entry;
using dwarf::Tag;

class DebugInfoReader {
 public:
  DebugInfoReader(const Module& module, DebugInfo& info)
      : module_(module),
        info_(info),
        entries_(dwarf::read_entries(module.sections.at(".debug_info"),
                                     module.sections.at(".debug_abbrev"))) {
    for (const auto& [name, function] : module.functions) {
      for (const auto& [label, statement] : function.labels) function_with_[label] = name;
    }
  }

  void read() {
    for (const auto& [place, entry] : entries_) {
      if (entry.tag == Tag::variable || entry.tag == Tag::parameter) add_variable(entry);
    }
  }

 private:
  const Entry& entry_at(std::size_t place) const {
    return entries_.at(entries_.contains(place) ? place : 0);
  }

  void add_variable(const Entry& entry) {
    // The copy in an inlined function leaves its name and type to the original.
    const std::size_t origin = entry[Attribute::abstract_origin].number;
    const Entry& declared = origin != 0 ? entry_at(origin) : entry;
    const Entry* scope = &entry_at(entry.parent);
    while (scope->parent != 0 && scope->tag != Tag::function &&
           (*scope)[Attribute::low_pc].symbol.empty()) {
      scope = &entry_at(scope->parent);
    }
    const Home whole_scope{(*scope)[Attribute::low_pc].symbol, (*scope)[Attribute::high_pc].symbol,
                           "", ""};
    const SourceVariable variable{declared[Attribute::name].text, type_of(declared),
                                  homes_of(entry, whole_scope), entry.tag == Tag::parameter};
    if (variable.homes.empty()) return;
    info_.by_symbol_.try_emplace(variable.homes[0].symbol, variable);
    if (const auto owner = function_with_.find(whole_scope.from); owner != function_with_.end()) {
      info_.by_function_[owner->second].push_back(variable);
    }
  }

  std::vector<Home> homes_of(const Entry& entry, const Home& whole_scope) const {
    if (!entry.attributes.contains(Attribute::location)) return {};
    const dwarf::Value& location = entry[Attribute::location];
    if (location.block) return {evaluate(*location.block, location.number, whole_scope)};
    std::vector<Home> homes;
    const auto lists = module_.sections.find(".debug_loc");
    if (lists == module_.sections.end()) return homes;
    for (Cursor cursor(lists->second, location.number);;) {
      const Home span{cursor.symbol(), cursor.symbol(), "", ""};
      if (span.from.empty()) return homes;
      const std::size_t bytes = cursor.fixed(2);
      homes.push_back(evaluate(cursor, bytes, span));
      cursor.skip(bytes);
    }
  }

  // Understands the expressions that name a whole variable. For any other, the home is nowhere.
  static Home evaluate(Cursor cursor, std::size_t bytes, const Home& span) {
    constexpr std::uint64_t address = 0x03;
    constexpr std::uint64_t plus = 0x23;
    constexpr std::uint64_t in_register = 0x90;
    Home home = span;
    for (const std::size_t end = cursor.position() + bytes; cursor.position() < end;) {
      const std::uint64_t operation = cursor.fixed(1);
      if (operation == address) {
        home.symbol = cursor.symbol();
      } else if (operation == plus) {
        home.offset += cursor.leb128();
      } else if (operation == in_register) {
        // The number is the letters of the register's name.
        for (auto name = cursor.leb128(); name != 0; name >>= 8) {
          home.reg.insert(0, 1, static_cast<char>(name));
        }
      } else {
        return span;
      }
    }
    return home;
  }

  const SourceType* type_of(const Entry& user) {
    std::size_t place = user[Attribute::type].number;
    for (int aliases = 0; aliases < 100 && is_alias(entry_at(place).tag); ++aliases) {
      place = entry_at(place)[Attribute::type].number;
    }
    // A type may point to itself, so it is entered before it is filled in.
    const auto [found, is_new] = info_.types_.try_emplace(place);
    if (is_new) fill(found->second, entry_at(place));
    return &found->second;
  }

  static bool is_alias(Tag tag) {
    return tag == Tag::type_alias || tag == Tag::const_type || tag == Tag::volatile_type ||
           tag == Tag::restrict_type;
  }

  void fill(SourceType& type, const Entry& entry) {
    using enum SourceType::Kind;
    type.name = entry[Attribute::name].text;
    type.bytes = entry[Attribute::byte_size].number;
    if (entry.tag == Tag::base_type || entry.tag == Tag::enumeration) {
      const std::uint64_t code = entry[Attribute::encoding].number;
      type.kind = code == 2   ? boolean
                  : code == 4 ? floating
                  : code >= 7 ? unsigned_integer
                              : integer;
    } else if (entry.tag == Tag::pointer || entry.tag == Tag::reference) {
      type.kind = pointer;
      type.bytes = 8;
      type.element = type_of(entry);
    } else if (entry.tag == Tag::array) {
      fill_array(type, entry);
    } else if (entry.tag == Tag::structure || entry.tag == Tag::class_type ||
               entry.tag == Tag::union_type) {
      type.kind = record;
      for (const std::size_t child : entry.children) {
        const Entry& member = entry_at(child);
        const dwarf::Value& location = member[Attribute::member_location];
        if (!location.block) continue;
        type.members.push_back({member[Attribute::name].text,
                                evaluate(*location.block, location.number, {}).offset,
                                type_of(member)});
      }
    }
  }

  void fill_array(SourceType& type, const Entry& entry) {
    const SourceType* element = type_of(entry);
    type.kind = SourceType::Kind::array;
    type.bytes = element->bytes;
    for (const std::size_t child : entry.children) {
      const Entry& range = entry_at(child);
      type.extents.push_back(range.attributes.contains(Attribute::upper_bound)
                                 ? range[Attribute::upper_bound].number + 1
                                 : range[Attribute::count].number);
      type.bytes *= type.extents.back();
    }
    if (element->kind == SourceType::Kind::array && element->element != nullptr) {
      type.extents.insert(type.extents.end(), element->extents.begin(), element->extents.end());
      element = element->element;
    }
    type.element = element;
  }

  const Module& module_;
  DebugInfo& info_;
  dwarf::Entries entries_;
  std::map<std::string_view, std::string_view> function_with_;  // by label
};

DebugInfo::DebugInfo(const Module& module) {
  for (const Module& part : module.parts) {
    DebugInfo& own = parts_.emplace_back(part);
    by_symbol_.merge(own.by_symbol_);
    by_function_.merge(own.by_function_);
  }
  if (module.sections.contains(".debug_info") && module.sections.contains(".debug_abbrev")) {
    DebugInfoReader(module, *this).read();
  }
}

const SourceVariable* DebugInfo::variable_at(std::string_view symbol) const {
  const auto found = by_symbol_.find(symbol);
  return found != by_symbol_.end() ? &found->second : nullptr;
}

const std::vector<SourceVariable>& DebugInfo::variables_of(std::string_view function) const {
  static const std::vector<SourceVariable> none;
  const auto found = by_function_.find(function);
  return found != by_function_.end() ? found->second : none;
}

}  // namespace sim::ptx
