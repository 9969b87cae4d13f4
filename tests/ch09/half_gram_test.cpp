#include "chapters/ch09/contract.hpp"
#include "tests/ch09/product.hpp"
#include "tests/ch09/rivals.hpp"

using namespace grading;
using namespace ch09;

namespace {

constexpr std::size_t most_elements = 1 << 30;
constexpr std::size_t most_variables = 1 << 15;

// Both arrays start `offset` elements past an aligned address.
Job job(std::size_t cases, std::size_t variables, std::size_t offset = 0) {
  std::string description = fmt::format("cases = {} and variables = {}", cases, variables);
  if (offset != 0) {
    description += fmt::format(", and x and gram lying {} and {} bytes past a multiple of 256",
                               offset * sizeof(__half), offset * sizeof(float));
  }
  return {.description = description,
          .sides = {variables, variables, cases},
          .left_steps = {cases, 1},
          .right_steps = {cases, 1},
          .inputs = {{"x", offset}},
          .output = {"gram", offset},
          .call = [=](const __half* x, const __half* /*same*/, float* gram, cudaStream_t stream) {
            workbook::half_gram(x, gram, cases, static_cast<int>(variables), stream);
          }};
}

Job job_of(const Shape& shape) { return job(shape.sides[0], shape.sides[1], shape.offset(0)); }

// Those of one triangle.
double products_needed(const Job& gram) { return 0.5 * gram.length(0) * (gram.sides.rows + 1); }

std::vector<float> gram_on_cpu(const std::vector<float>& x, std::size_t cases,
                               std::size_t variables) {
  constexpr std::size_t piece = 256;  // of each column, so that they all stay in the cache
  std::vector<float> gram(variables * variables);
  for (std::size_t start = 0; start < cases; start += piece) {
    const std::size_t count = std::min(piece, cases - start);
    for (std::size_t i = 0; i < variables; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const float* left = &x[i * cases + start];
        const float* right = &x[j * cases + start];
        float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
        for (std::size_t c = 0; c < count; ++c) sum += left[c] * right[c];
        gram[i * variables + j] += sum;
      }
    }
  }
  return gram;
}

void check_speed(std::size_t most_cases, std::size_t variables, bool races_cpu) {
  const std::size_t cases = fitting(most_cases, variables * sizeof(__half));
  Product product(job(cases, variables));
  const auto library = [&] {
    library_gram(product.inputs[0], product.output, cases, static_cast<int>(variables),
                 product.trial.stream());
  };
  const auto on_cpu = [&] { keep(gram_on_cpu(product.host[0], cases, variables).data()); };
  std::vector<Rival> rivals{{"cuBLAS", library, 0.25}};
  if (races_cpu) rivals.insert(rivals.begin(), {"one CPU core", on_cpu});
  product.expect_speed(rivals, products_needed(product.job));
}

}  // namespace

TEST_CASE("half_gram computes every entry, whatever the shape", "[answers]") {
  // One whole tile comes first: a mistake with fragments is plainest there.
  const std::vector<std::vector<std::size_t>> shapes{
      {16, 16}, {1, 1},   {2, 1},   {3, 2},      {8, 3},      {17, 16},
      {20, 16}, {16, 17}, {32, 32}, {16, 16, 1}, {16, 16, 4}, {16, 16, 8},
      {24, 33}, {72, 20}, {131, 5}, {7, 65},     {8, 129},    {0, 3}};
  for (const auto& shape : shapes)
    Product(job(shape[0], shape[1], shape.size() > 2 ? shape[2] : 0)).check();
  Product(job(264, 3), Data::fractions).check();
}

TEST_CASE("half_gram can be captured in a graph", "[answers][graph]") {
  Product(job(37, 20)).check();
}

TEST_CASE("half_gram handles three rows of large tiles, and tiles whose cases are shared out",
          "[answers][large]") {
  Product(job(3, 257)).check();
  Product(job(520, 136)).check();
  Product(job(2101, 17)).check();
  Product(job(0, 1100)).check();
}

TEST_CASE("half_gram is right on every path, up to the largest shapes", "[answers][search]") {
  search({.sides = {{1, most_elements, {8, 37}}, {1, most_variables, {3, 66}}},
          .most_elements = most_elements,
          .misalignments = {{1}, {8}},
          .is_capturable = true,
          .cost =
              [](const Shape& shape) {
                // Tiles are seldom smaller than this, however few the cases and the variables.
                const double variables = static_cast<double>(shape.sides[1]) + 64;
                return static_cast<double>(shape.sides[0] + 256) * variables * variables / 4;
              },
          .sample = [](const Shape& shape) { sample(job_of(shape)); },
          .whole = [](const Shape& shape) { Product(job_of(shape)).check(); },
          .limits = {{{most_elements, 1}},
                     {{3, most_variables}},
                     {{most_variables, most_variables}}}});
}

TEST_CASE("half_gram handles very tall X and very wide X", "[answers][gpu]") {
  Product(job((1 << 22) + 1, 2)).check();
  Product(job(1 << 16, 3), Data::fractions).check();
  Product(job(100'008, 50)).check();
  Product(job(10'004, 257)).check();
  Product(job(1000, 1025)).check();
  Product(job(5, 4700)).check();
}

TEST_CASE("half_gram multiplies on the tensor cores, even if X is ragged", "[technique]") {
  const Job ragged = job(67, 45, 1);
  expect_tensor_cores(Product(ragged).check(), products_needed(ragged));
}

TEST_CASE("half_gram uses each value that it reads many times", "[technique]") {
  const Job square = job(128, 128);
  const Activity activity = Product(square).check();
  expect_tensor_cores(activity, products_needed(square));
  const double reads = static_cast<double>(loaded_bytes(activity, "x")) / sizeof(__half) /
                       static_cast<double>(square.length(0));
  expect_technique(
      reads <= 6.5,
      {topic::no_reuse,
       fmt::format("each element of x is read {:.2g} times, and 6 are allowed", reads)});
  note_cost(activity);
}

TEST_CASE("half_gram splits the cases when there is only one tile", "[technique]") {
  const Job tall = job(8200, 4);
  const Activity activity = Product(tall).check();
  expect_tensor_cores(activity, products_needed(tall));
  const Launch widest = std::ranges::max(activity.launches, {}, &Launch::blocks);
  expect_technique(widest.blocks > 1,
                   {topic::not_split,
                    "one block does all the work, and the rest of the card is idle", widest.where});
}

TEST_CASE("half_gram reaches a quarter of the speed of cuBLAS", "[speed]") {
  check_speed(1 << 19, 64, /*races_cpu=*/true);
  check_speed(1 << 14, 1024, /*races_cpu=*/false);
}

TEST_CASE("half_gram is right in ordinary cases", "[.ordinary]") { Product(job(128, 64)).check(); }

TEST_CASE("half_gram is profiled", "[.profile]") {
  const auto chosen = choose({{"size", 1 << 19, 1, 1 << 24}, {"variables", 64, 1, 1 << 14}});
  std::vector<Job> jobs{job(chosen[0], chosen[1])};
  if (options().chosen.empty()) jobs.push_back(job(1 << 14, 1024));
  for (const Job& each : jobs) profile_job(each, products_needed(each));
}

TEST_CASE("half_gram runs a chosen case", "[.run]") {
  const auto chosen =
      choose({{"size", 100, 0, 1 << 24}, {"variables", 3, 1, 1 << 14}, {"offset", 0, 0, 63}});
  Product(job(chosen[0], chosen[1], chosen[2])).check();
}
