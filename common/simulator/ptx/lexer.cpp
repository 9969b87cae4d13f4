#include "common/simulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace sim::ptx {
namespace {

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || c == '%' || c == '.';
}

template <typename T, typename... Base>
bool parse(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

std::optional<Operand> literal(std::string_view text) {
  using enum Operand::Kind;
  Operand result{integer};
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : ' ';
  if (prefix == 'f' || prefix == 'd') result.kind = prefix == 'f' ? f32 : f64;
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b' || result.kind != integer) {
    if (parse(text.substr(2), result.value, prefix == 'b' ? 2 : 16)) return result;
  } else if (parse(text, result.value, text.starts_with('0') ? 8 : 10)) {
    return result;
  } else if (double real = 0; text.find_first_of(".eE") != text.npos && parse(text, real)) {
    return Operand{.kind = f64, .value = std::bit_cast<std::uint64_t>(real)};
  }
  return std::nullopt;
}

}  // namespace

void Lexer::skip_space() {
  while (!rest_.empty()) {
    std::size_t size = 1;
    if (rest_.starts_with("//")) {
      size = rest_.find('\n');
    } else if (rest_.starts_with("/*")) {
      size = rest_.find("*/", 2);
      if (size == rest_.npos) throw Error(line_, "a comment never ends");
      size += 2;
    } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
      return;
    }
    const std::string_view space = rest_.substr(0, size);
    line_ += static_cast<int>(std::ranges::count(space, '\n'));
    rest_.remove_prefix(space.size());
  }
}

void Lexer::advance() {
  skip_space();
  const auto at = [&](std::size_t i) { return i < rest_.size() ? rest_[i] : '\0'; };
  std::size_t size = 0;
  if (at(0) == '"') {
    for (size = 1; at(size) != '"'; size += at(size) == '\\' ? 2 : 1) {
      if (size >= rest_.size()) throw Error(line_, "a string never ends");
    }
    ++size;
  } else {
    for (;; ++size) {
      const bool exponent_sign = size > 1 && is_digit(at(0)) && (at(size - 1) | ' ') == 'e' &&
                                 (at(size) == '-' || at(size) == '+') &&
                                 rest_.substr(0, size).find('.') != rest_.npos;
      if (size > 0 && at(size) == ':' && at(size + 1) == ':') {
        ++size;  // as in shared::cta
      } else if (!is_word_character(at(size)) && !exponent_sign) {
        break;
      }
      // Directives may be written with no space between them: .reg.b32
      if (at(0) == '.' && at(size + 1) == '.') {
        ++size;
        break;
      }
    }
  }
  token_ = rest_.substr(0, std::max<std::size_t>(size, 1));
  rest_.remove_prefix(token_.size());
}

std::string_view Lexer::take() {
  if (token_.empty()) fail("more");
  const std::string_view token = token_;
  advance();
  return token;
}

std::string_view Lexer::take_word() {
  if (token_.empty() || !is_word_character(token_[0]) || at_number()) fail("a name");
  return take();
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("'" + std::string(token) + "'");
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) continue;
}

Operand Lexer::take_literal() {
  const bool negative = accept("-");
  std::optional<Operand> number = at_number() ? literal(token_) : std::nullopt;
  if (!number) fail("a number");
  advance();
  if (negative && number->kind == Operand::Kind::integer) {
    number->value = -number->value;
  } else if (negative) {
    number->value ^= std::uint64_t{1} << (number->kind == Operand::Kind::f32 ? 31 : 63);
  }
  return *number;
}

std::uint64_t Lexer::take_integer(std::uint64_t most) {
  const int line = line_;
  const Operand number = take_literal();
  if (number.kind != Operand::Kind::integer || number.value > most) {
    throw Error(line, "expected a whole number up to " + std::to_string(most));
  }
  return number.value;
}

std::string Lexer::take_string() {
  if (!token_.starts_with('"')) fail("a string");
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    unsigned char byte = 0;
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (parse(quoted.substr(i + 1, 3), byte, 8)) {
      text += static_cast<char>(byte);
      i += 3;
    } else {
      text += quoted[++i];
    }
  }
  return text;
}

void Lexer::fail(const std::string& expected) const {
  const std::string found = token_.empty() ? "the end" : std::string(token_.substr(0, 40));
  throw Error(line_, "expected " + expected + ", and found " + found);
}

}  // namespace sim::ptx
