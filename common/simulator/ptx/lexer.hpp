// Splits PTX into words, numbers, strings and single characters of punctuation.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/simulator/ptx/syntax.hpp"

namespace sim::ptx {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end of the text.
  std::string_view peek() const { return token_; }
  int line() const { return line_; }
  bool at_number() const { return token_ == "-" || (!token_.empty() && is_digit(token_[0])); }

  std::string_view take();
  std::string_view take_word();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  void skip_past(std::string_view token);

  // An integer or a floating-point literal, with its sign.
  Operand take_literal();
  std::uint64_t take_integer(std::uint64_t most = UINT64_MAX);
  int take_int() { return static_cast<int>(take_integer(INT32_MAX)); }
  std::string take_string();

  [[noreturn]] void fail(const std::string& expected) const;

 private:
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  void skip_space();
  void advance();

  std::string_view rest_;
  std::string_view token_;
  int line_ = 1;
};

}  // namespace sim::ptx
