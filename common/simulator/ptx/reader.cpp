// Reads a module's directives, and its functions' statements.
#include <charconv>
#include <cstring>
#include <tuple>
#include <utility>

#include "common/simulator/ptx/declarations.hpp"

namespace sim::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::size_t most_registers = 1 << 22;
constexpr int deepest_operand = 4;

// The names declared between a pair of braces. Inline PTX uses the same ones again and again.
struct Scope {
  struct Family {
    std::uint32_t first;
    std::uint32_t count;
  };
  std::map<std::string_view, Operand> names;
  std::map<std::string_view, Family> families;
  std::map<std::string_view, std::uint32_t> labels;
  std::vector<std::size_t> branches;  // statements whose labels are still to be found
};

class FunctionReader {
 public:
  explicit FunctionReader(Lexer& lexer) : lexer_(lexer), scopes_(1) {}

  // Nothing if it is only declared.
  std::optional<Function> read(bool is_kernel) {
    function_.is_kernel = is_kernel;
    function_.results = read_parameters();
    function_.name = lexer_.take_word();
    function_.parameters = read_parameters();
    while (!lexer_.accept("{")) {
      if (lexer_.accept(";")) return std::nullopt;
      read_attribute();
    }
    while (!scopes_.empty()) read_item();
    return std::move(function_);
  }

 private:
  std::size_t read_parameters() {
    std::size_t count = 0;
    if (!lexer_.accept("(")) return count;
    for (; !lexer_.accept(")"); ++count) {
      if (count > 0) lexer_.expect(",");
      lexer_.expect(".param");
      declare(read_variable(lexer_, StateSpace::parameter));
    }
    return count;
  }

  void read_attribute() {
    const std::string_view name = lexer_.take_word();
    if (name == ".pragma") return lexer_.skip_past(";");
    std::array<unsigned, 3> sides{1, 1, 1};
    for (unsigned& side : sides) {
      if (lexer_.at_number()) side = lexer_.take_integer(UINT16_MAX);
      lexer_.accept(",");
    }
    if (name == ".maxntid" || name == ".reqntid")
      function_.max_block_size = std::uint64_t{sides[0]} * sides[1] * sides[2];
    if (name == ".reqntid") function_.block = sides;
    if (name == ".blocksareclusters") function_.grid_counts_clusters = true;
    if (name == ".reqnctapercluster") function_.cluster = sides;
    if (name == ".maxclusterrank") function_.max_cluster_size = sides[0];
    if (name == ".explicitcluster") function_.needs_cluster = true;
  }

  void declare(Variable variable) {
    const auto index = static_cast<std::uint32_t>(function_.variables.size());
    scopes_.back().names[variable.name] = {.kind = Kind::variable, .index = index};
    function_.variables.push_back(std::move(variable));
  }

  void read_item() {
    const int line = lexer_.line();
    if (lexer_.accept(";")) return;
    if (lexer_.accept("{")) return void(scopes_.emplace_back());
    if (lexer_.accept("}")) return close_scope();
    const char* start = lexer_.peek().data();
    std::optional<Operand> guard;
    if (lexer_.accept("@")) guard = read_operand(deepest_operand);
    const std::string_view word = lexer_.take_word();
    if (word == ".loc") return read_location();
    if (word == ".reg") return read_registers();
    if (word == ".pragma") {
      if (lexer_.peek() == "\"nounroll\"")
        function_.not_to_unroll.insert(function_.statements.size());
      return lexer_.skip_past(";");
    }
    if (const auto space = state_space_named(word)) return declare(read_variable(lexer_, *space));
    if (word.starts_with('.')) throw Error(line, "there is no directive " + std::string(word));
    if (lexer_.accept(":")) return read_label(word);

    Statement statement{word, std::move(guard), read_operands(";", 0), location_, line};
    statement.text = {start, std::strchr(start, ';') + 1};
    if (statement.name() == "bra" || statement.name() == "brx") {
      scopes_.back().branches.push_back(function_.statements.size());
    }
    function_.statements.push_back(std::move(statement));
  }

  void read_label(std::string_view name) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else if (lexer_.accept(".branchtargets")) {
      scopes_.back().names[name] = {.kind = Kind::list, .parts = read_operands(";", 1)};
    } else {
      function_.labels[name] = scopes_.back().labels[name] = function_.statements.size();
    }
  }

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const std::size_t index : scope.branches) {
      Statement& branch = function_.statements[index];
      if (branch.operands.empty()) throw Error(branch.line, "a branch has no label");
      bool found = true;
      const auto resolve = [&](Operand& target) {
        if (const auto label = scope.labels.find(target.name); label != scope.labels.end()) {
          target = {.kind = Kind::label, .index = label->second};
        }
        found = found && target.kind == Kind::label;
      };
      Operand& last = branch.operands.back();
      if (last.kind != Kind::list) resolve(last);
      for (Operand& target : last.parts) resolve(target);
      if (found) continue;
      if (scopes_.empty()) throw Error(branch.line, "a branch's label is never defined");
      scopes_.back().branches.push_back(index);
    }
  }

  void read_location() {
    const auto read_place = [&] {
      return std::tuple{lexer_.take_int(), lexer_.take_int(), lexer_.take_int()};
    };
    const auto place = read_place();
    Location location{std::get<0>(place), std::get<1>(place), std::get<2>(place)};
    if (lexer_.accept(",")) {
      lexer_.skip_past("inlined_at");
      const auto caller = latest_locations_.find(read_place());
      if (caller != latest_locations_.end()) location.inlined_at = caller->second;
    }
    latest_locations_[place] = static_cast<int>(function_.locations.size());
    // Line 0 is code that the compiler has made up. The line before it is the best guess.
    if (location.line != 0) location_ = static_cast<int>(function_.locations.size());
    function_.locations.push_back(location);
  }

  // A vector is a list of registers, whose parts are named as in `pair.x`.
  void read_registers() {
    const std::uint32_t parts = lexer_.accept(".v2") ? 2 : lexer_.accept(".v4") ? 4 : 1;
    const std::string_view word = lexer_.peek();
    const std::optional<Type> type = word.empty() ? std::nullopt : type_named(word.substr(1));
    if (!type) lexer_.fail("a register's type");
    lexer_.take();
    do {
      const std::string_view name = lexer_.take_word();
      const auto first = static_cast<std::uint32_t>(function_.registers.size());
      std::uint32_t count = parts;
      if (parts > 1) {
        Operand& vector = scopes_.back().names[name] = {.kind = Kind::list};
        for (std::uint32_t i = 0; i < parts; ++i)
          vector.parts.push_back({.kind = Kind::reg, .index = first + i});
      } else if (lexer_.accept("<")) {
        count = lexer_.take_integer(most_registers - std::min<std::size_t>(first, most_registers));
        lexer_.expect(">");
        scopes_.back().families[name] = {first, count};
        function_.first_registers[name] = first;
      } else {
        scopes_.back().names[name] = {.kind = Kind::reg, .index = first, .name = name};
      }
      function_.registers.resize(first + count, *type);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Operand> read_operands(std::string_view end, int depth) {
    if (depth > deepest_operand) lexer_.fail("fewer brackets");
    std::vector<Operand> operands;
    while (!lexer_.accept(end)) {
      if (!operands.empty()) lexer_.expect(",");
      operands.push_back(read_operand(depth));
      if (lexer_.accept("|")) {
        operands.back() = {.kind = Kind::pair, .parts = {operands.back(), read_operand(depth)}};
      }
    }
    return operands;
  }

  Operand read_operand(int depth) {
    if (lexer_.accept("{")) return {.kind = Kind::list, .parts = read_operands("}", depth + 1)};
    if (lexer_.accept("(")) return {.kind = Kind::list, .parts = read_operands(")", depth + 1)};
    if (lexer_.accept("[")) {
      Operand address{.kind = Kind::address, .parts = read_operands("]", depth + 1)};
      if (address.parts.empty()) lexer_.fail("an address before this");
      address.value = std::exchange(address.parts[0].value, 0);
      return address;
    }
    if (lexer_.at_number()) return lexer_.take_literal();
    const bool negated = lexer_.accept("!");
    Operand operand = look_up(lexer_.take_word());
    operand.negated = negated;
    while (lexer_.accept("+") || lexer_.peek() == "-") operand.value += lexer_.take_integer();
    return operand;
  }

  Operand look_up(std::string_view name) const {
    if (name == "_") return {};
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    std::uint32_t number = UINT32_MAX;
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      const auto family = scope->families.find(name.substr(0, digits));
      if (family != scope->families.end() && number < family->second.count) {
        return {.kind = Kind::reg, .index = family->second.first + number, .name = name};
      }
      if (const auto found = scope->names.find(name); found != scope->names.end()) {
        return found->second;
      }
    }
    if (const std::size_t dot = name.find('.', 1); dot != name.npos && dot + 2 == name.size()) {
      const Operand vector = look_up(name.substr(0, dot));
      const std::size_t part = std::string_view("xyzw").find(name.back());
      if (part < vector.parts.size()) return vector.parts[part];
    }
    return {.kind = Kind::symbol, .name = name};
  }

  Lexer& lexer_;
  Function function_;
  std::vector<Scope> scopes_;
  int location_ = -1;
  std::map<std::tuple<int, int, int>, int> latest_locations_;
};

void read_target(Lexer& lexer, Module& module) {
  do {
    const std::string_view word = lexer.take_word();
    module.is_debug = module.is_debug || word == "debug";
    if (word.starts_with("sm_")) {
      std::from_chars(word.data() + 3, word.data() + word.size(), module.architecture);
    }
  } while (lexer.accept(","));
}

void read_directive(Lexer& lexer, Module& module) {
  const int line = lexer.line();
  const bool is_extern = lexer.accept(".extern");
  const std::string_view word = lexer.take_word();
  if (word == ".visible" || word == ".weak" || word == ".common") return;
  if (word == ".version" || word == ".address_size") {
    lexer.take_literal();
  } else if (word == ".target") {
    read_target(lexer, module);
  } else if (word == ".file") {
    const int number = lexer.take_int();
    module.files[number] = lexer.take_string();
    while (lexer.accept(",")) lexer.take_integer();
  } else if (word == ".section") {
    const std::string_view name = lexer.take_word();
    module.sections[name] = read_section(lexer);
  } else if (word == ".pragma") {
    lexer.skip_past(";");
  } else if (word == ".entry" || word == ".func") {
    if (std::optional<Function> function = FunctionReader(lexer).read(word == ".entry")) {
      module.functions[function->name] = std::move(*function);
    }
  } else if (const auto space = state_space_named(word)) {
    Variable variable = read_variable(lexer, *space);
    variable.is_extern = is_extern;
    module.variables[variable.name] = std::move(variable);
    lexer.expect(";");
  } else {
    throw Error(line, "there is no directive " + std::string(word.substr(0, 40)));
  }
}

}  // namespace

Module read(std::string text) {
  Module module;
  module.text = std::make_unique<const std::string>(std::move(text));
  Lexer lexer(*module.text);
  while (!lexer.peek().empty()) read_directive(lexer, module);
  return module;
}

}  // namespace sim::ptx
