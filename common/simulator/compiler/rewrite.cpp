#include "common/simulator/compiler/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include "common/simulator/compiler/tokens.hpp"

namespace sim {
namespace {

using Words = std::initializer_list<std::string_view>;

class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : tokens_(tokenize(source)) {
    for (const Token& token : tokens_) output_.emplace_back(token.text);
  }

  std::string run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (!tokens_[i].in_system_header) visit(i);
      if (is(i, {"__global__", "__device__", "__host__", "__constant__", "__managed__"})) {
        output_[i].clear();
      }
    }
    std::string text;
    for (std::size_t i = 0; i < tokens_.size(); ++i) text.append(tokens_[i].before) += output_[i];
    return text;
  }

 private:
  void visit(std::size_t i) {
    if (opens_launch(i)) {
      launch(i);
    } else if (is(i, {"__global__"})) {
      kernel(i);
    } else if (is(i, {"__launch_bounds__"})) {
      take(i, closing(i + 1));
    } else if (is(i, {"__shared__", "__device__", "__constant__", "__managed__"})) {
      declares_function(i) ? device_function(i) : variables(i);
    } else if (is(i, {"static"}) && i < device_code_until_ && !declares_function(i)) {
      variables(i);  // in device code, a static variable is a __device__ one
    } else if (is(i, {"asm", "__asm", "__asm__"})) {
      assembly(i);
    }
  }

  // Editors that take CUDA for C++ reformat the brackets as << <, which nvcc accepts.
  bool opens_launch(std::size_t i) const {
    return is(i, {"<<"}) && is(i + 1, {"<"}) && !is(i - 1, {"operator"});
  }

  // The shape ends at the first ">>>" that an argument list follows.
  bool closes_launch(std::size_t i) const {
    return is(i, {">"}) && is(i + 1, {">"}) && is(i + 2, {">"}) && is(i + 3, {"("}) &&
           !continues_shape(closing(i + 3) + 1);
  }

  void launch(std::size_t open) {
    std::size_t close = open + 2;
    while (!closes_launch(close)) close = after(close);
    const std::string shape = spelling(open + 2, close);
    take(open, close + 2);
    output_[closing(close + 3)] += ", ::sim::launch(" + shape + ")";
  }

  // Tells a call such as f<A<B<C>>>(x) inside a launch's shape from the end of the shape.
  bool continues_shape(std::size_t i) const {
    while (!is(i, {";", ")", "}"}) && !opens_launch(i)) {
      if (is(i, {">"}) && is(i + 1, {">"}) && is(i + 2, {">"})) return true;
      i = after(i);
    }
    return false;
  }

  void kernel(std::size_t qualifier) {
    std::string bounds;
    std::size_t body = declaration_start(qualifier);
    for (; !is(body, {"{", ";"}); body = after(body)) {
      if (is(body, {"__launch_bounds__"})) bounds = spelling(body + 2, closing(body + 1));
    }
    if (is(body, {";"})) return;
    device_code_until_ = closing(body);
    output_[body] = "{ ::sim::prepare(__func__, ::sim::launch_bounds(" + bounds +
                    "), [=" + reference_captures(qualifier) + "]() mutable {";
    output_[closing(body)] = "::sim::reach_kernel_end(); }); }";
  }

  // A kernel's reference parameter is a pointer in disguise: what it refers to is not copied.
  std::string reference_captures(std::size_t i) const {
    while (!is(i, {"("}) || is_attribute(i - 1)) i = after_type_part(i);
    std::string captures;
    for (const std::size_t end = closing(i); i < end; ++i) {
      if (!is(i, {"&"})) continue;
      const std::size_t name = is(i + 1, {"__restrict__", "__restrict"}) ? i + 2 : i + 1;
      if (tokens_[name].is_word && is(name + 1, {",", ")"})) {
        captures.append(", &").append(tokens_[name].text);
      }
    }
    return captures;
  }

  void device_function(std::size_t qualifier) {
    const std::size_t body = find(qualifier, tokens_.size(), {"{", ";"});
    // One that also runs on the host has separate static variables there.
    if (!is(body, {"{"}) || find(declaration_start(qualifier), body, {"__host__"}) != body) return;
    device_code_until_ = std::max(device_code_until_, closing(body));
  }

  // Renames each variable of a declaration, and gives its name to a reference.
  void variables(std::size_t qualifier) {
    if (qualifier < declared_until_) return;
    const std::size_t start = declaration_start(qualifier);
    std::size_t end = qualifier;
    while (!is(end, {";"})) end = after(end);
    declared_until_ = end;
    const auto has = [&](Words words) { return find(start, end, words) != end; };

    const bool shared = has({"__shared__"});
    // A constant may be needed at compile time, so it stays where it is.
    if (!shared && has({"const", "constexpr", "extern"})) return;
    if (shared)
      output_[find(start, end, {"__shared__"})] = has({"static", "extern"}) ? "" : "static";

    for (const std::size_t at : declared_names(qualifier, end)) {
      const std::string_view name = tokens_[at].text;
      const std::string original = fmt::format("{}_declared_{}", name, at);
      output_[at] = original;
      if (!shared) {
        output_[end] +=
            fmt::format(" static auto& {0} = ::sim::device_variable(\"{0}\", {1}, {2});", name,
                        original, has({"__managed__"}));
      } else if (has({"extern"})) {
        output_[end] += fmt::format(
            " static auto& {0} = ::sim::dynamic_shared<decltype({1})>();"
            " const bool {1}_named = ::sim::name_dynamic_shared(\"{0}\", sizeof {0}[0]);",
            name, original);
      } else {
        output_[end] += fmt::format(" static auto& {0} = ::sim::shared<decltype({1})>(\"{0}\");",
                                    name, original);
      }
    }
  }

  bool declares_function(std::size_t qualifier) const {
    if (is(qualifier - 1, {"]"}) && !is(qualifier - 2, {"]"})) return true;  // a lambda
    for (std::size_t i = qualifier; !is(i, {";", "=", "{"}); i = after_type_part(i)) {
      if (is(i, {"operator"}) || (is(i, {"("}) && !is_attribute(i - 1))) return true;
    }
    return false;
  }

  // A declarator's name is its last word outside all brackets and before any initialiser.
  std::vector<std::size_t> declared_names(std::size_t i, std::size_t end) const {
    std::vector<std::size_t> names;
    for (; i < end; ++i) {
      std::size_t name = i;
      for (; !is(i, {",", ";", "="}); i = after_type_part(i)) {
        if (tokens_[i].is_word && !is_attribute(i)) name = i;
      }
      names.push_back(name);
      while (!is(i, {",", ";"})) i = after(i);
    }
    return names;
  }

  void assembly(std::size_t i) const {
    while (!is(i, {"("})) i = after(i);
    if (is(i + 1, {"\"\""})) return;  // an empty one only restrains the optimiser
    throw Unsupported(fmt::format("inline PTX (line {})", tokens_[i].line));
  }

  bool is(std::size_t i, Words words) const {
    return i < tokens_.size() && std::ranges::count(words, tokens_[i].text) != 0;
  }

  bool is_attribute(std::size_t i) const {
    return is(i, {"__attribute__", "alignas", "decltype", "__launch_bounds__"});
  }

  std::size_t find(std::size_t i, std::size_t end, Words words) const {
    while (i < end && !is(i, words)) i = after(i);
    return std::min(i, end);
  }

  // Steps back over the specifiers and attributes before token `i`.
  std::size_t declaration_start(std::size_t i) const {
    while (i > 0 && !is(i - 1, {";", "{", "}", ":"})) --i;
    return i;
  }

  std::size_t closing(std::size_t open) const {
    int depth = 0;
    for (std::size_t i = open; i < tokens_.size(); ++i) {
      if (is(i, {"(", "[", "{"})) ++depth;
      if (is(i, {")", "]", "}"})) --depth;
      if (depth == 0) return i;
    }
    throw Unsupported("a construct that it cannot parse");
  }

  // The next token, counting a bracket and its content as one.
  std::size_t after(std::size_t i) const { return closing(i) + 1; }

  // The same, for places where '<' can only open template arguments.
  std::size_t after_type_part(std::size_t i) const {
    if (!is(i, {"<"})) return after(i);
    for (++i; !is(i, {">", ";", "{"});) i = after_type_part(i);
    return is(i, {">"}) ? i + 1 : i;
  }

  // Tokens `first` up to `end`, on one line.
  std::string spelling(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end; ++i) {
      if (!tokens_[i].before.empty()) text += ' ';
      text += tokens_[i].text;
    }
    return text;
  }

  void take(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last; ++i) output_[i].clear();
  }

  std::vector<Token> tokens_;
  std::vector<std::string> output_;  // what each token becomes
  std::size_t declared_until_ = 0;
  std::size_t device_code_until_ = 0;
};

}  // namespace

std::string rewrite(std::string_view preprocessed) { return Rewriter(preprocessed).run(); }

}  // namespace sim
