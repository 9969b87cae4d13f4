#include "common/simulator/compiler/rewrite.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "common/grading/values.hpp"
#include "common/simulator/compiler/tokens.hpp"

namespace {

using Texts = std::vector<std::string>;

// Code that looks like a launch or a qualifier, and is neither.
const Texts decoys{"/* k<<<1, 1>>>(); */",
                   "// __global__ k<<<\n",
                   R"t(puts("k<<<1, 1>>>(\"__shared__\")");)t",
                   R"t(puts(R"x(k<<<")>>>()x");)t",
                   "char c = '\"', d = '\\'';",
                   "A<B<C<int>>>(3);",
                   "x = y >> z >> 1'000;",
                   "friend O& operator<<<T>(O&, X<T>);",
                   "\n# 12 \"a<<<b.cu\"\n",
                   "\r\n"};
const Texts kernels{"k", "ns::k", "k<float>", "k<A<B<int>>>", "(*pointer)", "k<(1 > 2)>"};
const Texts shapes{"1, 1", "n >> 2, 32", "dim3(a, b), dim3{1, 2}, 0, s", "f<A<B<C>>>(x), 1",
                   "a < b ? 1 : 2, 3"};
const Texts arguments{"()", "(a, b)", "(f(g<A<B<C>>>(x)), \")\")", "(a,\n b)"};

const std::string& any_of(const Texts& texts, grading::Random& random) {
  return texts[random.below(texts.size())];
}

}  // namespace

TEST_CASE("the rewriter changes launches and nothing round them") {
  grading::Random random(1, "launches");
  for (int round = 0; round < 500; ++round) {
    std::string source;
    std::string expected;
    for (int statement = 0; statement < 4; ++statement) {
      const std::string before = any_of(decoys, random) + any_of(kernels, random);
      const std::string& shape = any_of(shapes, random);
      const std::string& call = any_of(arguments, random);
      const bool spaced = random.below(4) == 0;
      source.append(before).append(spaced ? " << < " : "<<<").append(shape);
      source.append(spaced ? " >> > " : ">>>").append(call).append(";");
      expected.append(before).append(call).append(", ::sim::launch(").append(shape).append(");");
    }
    INFO(source);
    std::string actual = sim::rewrite(source);
    std::erase(actual, ' ');
    std::erase(expected, ' ');
    REQUIRE(actual == expected);
  }
}

TEST_CASE("the rewriter leaves code with no CUDA in it as it is") {
  for (const std::string& decoy : decoys) CHECK(sim::rewrite(decoy) == decoy);
}

TEST_CASE("the rewriter keeps every line where it is") {
  const std::string source =
      "__global__ void __launch_bounds__(\n256) k(int* p)\n{\n__shared__ int\na[3], b;\n}\n"
      "void f() { k<<<1,\n2>>>(\nnullptr); }\nlast";
  const std::string rewritten = sim::rewrite(source);
  CHECK(std::ranges::count(rewritten, '\n') == std::ranges::count(source, '\n'));
  CHECK(rewritten.ends_with("\nlast"));
}

TEST_CASE("the rewriter captures a kernel's references and copies its other parameters") {
  const std::string rewritten = sim::rewrite(
      "template <int N = (1 & 2)> __global__ void __launch_bounds__(32) k(const A<B, C>& a, int b, "
      "T&& c, float (&d)[4], float& __restrict__ e, int&) { b = b & b, 1; }");
  CHECK(rewritten.find("[=, &a, &c, &d, &e]") != std::string::npos);
}

TEST_CASE("the rewriter moves the static variables of device code, and no others") {
  const auto moves = [](const std::string& source) {
    return sim::rewrite(source).find("device_variable(\"s\"") != std::string::npos;
  };
  CHECK(moves("__global__ void k() { if (1) { static float s[8]; } }"));
  CHECK(moves("static __device__ int f() { auto g = [] __device__ {}; static int s = 1; }"));
  CHECK_FALSE(moves("__global__ void k() {} static int s;"));
  CHECK_FALSE(moves("__device__ int f(); void g() { static int s; }"));
  CHECK_FALSE(moves("__host__ __device__ int f() { static int s; }"));
  CHECK_FALSE(moves("__global__ void k() { static constexpr int s = 1; }"));
  CHECK_FALSE(moves("__global__ void k() { static __shared__ int s; }"));
  CHECK_FALSE(moves("__global__ void k() { struct A { static int s() { return 1; } }; }"));
}

TEST_CASE("the rewriter names what it cannot run") {
  CHECK_THROWS_AS(sim::rewrite(R"(asm volatile("trap;");)"), sim::Unsupported);
  CHECK_THROWS_AS(sim::rewrite("k<<<1, 1(;"), sim::Unsupported);
}

TEST_CASE("the tokens of any bytes join up to those bytes") {
  const std::string alphabet = "\"'\\/*#R()<> \n1a\xff";
  grading::Random random(1, "bytes");
  for (int round = 0; round < 5000; ++round) {
    std::string source(random.below(20), ' ');
    for (char& letter : source) letter = alphabet[random.below(alphabet.size())];
    std::string joined;
    for (const sim::Token& token : sim::tokenize(source)) joined.append(token.before) += token.text;
    REQUIRE(joined == source);
  }
}
