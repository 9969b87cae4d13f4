#include "common/course/judge/inspection.hpp"

#include <fmt/format.h>

#include <map>

#include "common/course/judge/tokens.hpp"

namespace tool {

Check inspect(Answer& answer, const Path& preprocessed) {
  const std::string text = sys::read_file(preprocessed);
  std::map<std::string_view, bool> is_own;  // by file, since asking is slow
  const std::vector<Token> tokens = tokenize(text, [&](std::string_view file) {
    if (!is_own.contains(file)) is_own[file] = answer.owns(file);
    return is_own[file];
  });
  Check check{kind::answers, "nvcc"};
  std::string_view file;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.file != file) answer.depends_on(file = token.file);
    if (check.status == Status::failed) continue;
    const bool names_scope = tokens[i + 1].text == "::" ||
                             (i > 0 && tokens[i - 1].text == "namespace") ||
                             (i > 2 && tokens[i - 3].text == "namespace");
    const bool is_cublas = token.text.starts_with("cublas") && tokens[i + 1].text == "(";
    if (!is_cublas && !(names_scope && (token.text == "cub" || token.text == "thrust"))) continue;
    check = {kind::answers, "nvcc", Status::failed,
             fmt::format("The code uses {}.", is_cublas             ? "cuBLAS"
                                              : token.text == "cub" ? "CUB"
                                                                    : "Thrust"),
             topic::vendor_library};
    if (const auto location = answer.locate(file, token.line)) check.locations = {*location};
  }
  return check;
}

}  // namespace tool
