#include "tests/mutation/mutations.hpp"

#include <regex>

#include "common/support/files.hpp"

namespace mutation {
namespace {

struct Rule {
  std::regex pattern;
  const char* replacement;

  Rule(const char* from, const char* to) : pattern(from), replacement(to) {}
};

const std::vector<Rule>& rules() {
  static const std::vector<Rule> all{
      // Comparisons and arithmetic.
      {" < ", " <= "},
      {" <= ", " < "},
      {" > ", " >= "},
      {" >= ", " > "},
      {" == ", " != "},
      {" && ", " || "},
      {R"( \|\| )", " && "},
      {R"( \+ )", " - "},
      {" - ", " + "},
      {R"( \* )", " + "},
      {" / ", " % "},
      {R"( \+= )", " = "},
      {R"( [+-] 1\b)", ""},
      {R"(\b(\d+)\b(?![.']))", "($1 + 1)"},
      {R"(\b([1-9]\d+)\b(?![.']))", "($1 * 4)"},
      {R"(\bmin\()", "max("},
      {R"(ceil_div\(([^,()]+), ([^,()]+)\))", "($1) / ($2)"},
      // Types.
      {R"(\b(std::)?(size_t|uint64_t) (?=\w+ =))", "int "},
      {R"(\b(std::)?(size_t|uint64_t) (?=\w+ =))", "unsigned "},
      {R"(std::(size_t|uint64_t)\{([\w.]+)\})", "$2"},
      {R"(\bsizeof\(\w+\))", "1"},
      // CUDA.
      {R"(\bblockDim\b)", "gridDim"},
      {R"(\bblockIdx\b)", "threadIdx"},
      {R"((Idx|Dim)\.x\b)", "$1.y"},
      {R"(__syncthreads\(\))", "__syncwarp()"},
      {R"(, stream>>>)", ">>>"},
      {R"(\batomicAdd\()", "atomicAdd_block("},
      {R"(0xffffffff)", "0xffff"},
      // A whole statement.
      {R"(^\s*(if \(.*\) return;|__\w+\(\);|CU\w+_CHECK\(.*\);|[\w*\[\].]+ [-+]?= .*;)\s*$)", ";"}};
  return all;
}

}  // namespace

std::vector<Mutation> mutations_of(const std::vector<std::string>& lines) {
  std::vector<Mutation> mutations;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string code = lines[i].substr(0, lines[i].find("//"));
    if (sys::trimmed(code).starts_with('#')) continue;
    for (const auto& [pattern, replacement] : rules()) {
      for (std::sregex_iterator found(code.begin(), code.end(), pattern), end; found != end;
           ++found) {
        const std::string before = code.substr(0, found->position());
        mutations.push_back({i, code, before + found->format(replacement) + found->suffix().str()});
      }
    }
  }
  return mutations;
}

}  // namespace mutation
