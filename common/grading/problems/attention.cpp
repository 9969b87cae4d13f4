#include "common/grading/problems/attention.hpp"

#include "common/grading/attention_checks.hpp"

namespace grading::attention {
namespace {

constexpr std::size_t longest = 1 << 16;

void check(Case& c, Function attention, const Race& race) {
  const std::size_t length = c["length"];
  const Job job = make_job(c, {c["heads"], length, length, length, c["width"], c["causal"] == 1},
                           {"q", "k", "v"});
  const auto out = c.output<__half>("out", job.q.size);
  c.rate(2e-9 * products_of(c.shape()), "GFLOP/s");
  race(c, job, out);
  c.call([&](cudaStream_t stream) {
    attention(job.q, job.k, job.v, out, c.integer("heads"), c.integer("length"), c.integer("width"),
              job.causal, stream);
  });
  expect_attention(c, job, out);
}

double cost(const Shape& shape) {
  const auto rows = static_cast<double>(shape.sides[0] + 32);
  return rows * rows * static_cast<double>(shape.sides[1] * shape.sides[2]);
}

// Each kind of inputs on one shape, small scores first, so that a failure shows its cause.
Problem::Shapes each_kind(const Shape& shape, Problem::Shapes more) {
  Problem::Shapes shapes;
  for (std::size_t kind = small_scores; kind <= large_values; ++kind)
    shapes.emplace_back(shape).sides.push_back(kind);
  shapes.insert(shapes.end(), more.begin(), more.end());
  return shapes;
}

}  // namespace

double products_of(const Shape& shape) {
  const std::vector<std::size_t>& sides = shape.sides;
  return static_cast<double>(sides[0] * sides[0] * sides[1] * sides[2] * (sides[3] == 1 ? 1 : 2));
}

Problem attention_problem(Function attention, const Race& race) {
  Parameter causal = flag("causal", "the causal mask");
  causal.edges = {0, 1};
  return {.parameters = {{"length", 0, longest, {9}, {16, 3}},
                         {"heads", 0, 1 << 23, {2}, {1}},
                         width_parameter(),
                         causal,
                         inputs_parameter()},
          .check = [=](Case& c) { check(c, attention, race); },
          .most_elements = 1 << 23,
          .patterns = patterns,
          .is_capturable = true,
          .cost = cost,
          .small = each_kind({{70, 1, 64, 0}}, {{{70, 1, 64, 1}},
                                                {{70, 1, 64, 1, one_high_score}},
                                                {{70, 1, 64, 1, low_scores}},
                                                {{1, 3, 64, 0}},
                                                {{1, 1, 128, 1}},
                                                {{33, 2, 128, 0}},
                                                {{64, 2, 128, 1}},
                                                {{0, 2, 64, 1}},
                                                {{5, 0, 128, 0}}}),
          .large = {{{129, 2, 128, 0}},
                    {{257, 1, 128, 1, marked_values}},
                    {{200, 2, 64, 1, rising_scores}},
                    {{300, 1, 64, 0, marked_values}},
                    {{300, 1, 64, 0, one_high_score}},
                    {{2, 70, 64, 1}}},
          .on_gpu = {{{1100, 2, 128, 1, marked_values}},
                     {{2100, 1, 64, 0, rising_scores}},
                     {{40, 600, 128, 0}},
                     {{2, 70'000, 64, 1}}},
          .varied = {{{20, 2, 64, 0}}},
          .limits = {{{longest, 1, 64, 1}},
                     {{longest, 128, 128, 0}},
                     {{1, 1 << 23, 128, 0}},
                     {{130, 64'000, 128, 1}}},
          .ordinary = {{{128, 2, 64, 0}}, {{128, 2, 128, 1}}},
          .shown = {{4, 1}}};
}

Problem fast_attention_problem(Function attention, matmul::Function library, double share) {
  // Q as `length` long rows, times K likewise, is as many multiply-adds as Q × Kᵀ in every head.
  // The product fits in `out`, since in the timed cases `length` is at most `heads * width`.
  const auto race = [=](Case& c, const Job& job, __half* out) {
    c.needs({8 * static_cast<double>(job.q.size), products_of(c.shape()) / 16});
    const auto products = [=, &c] {
      const int length = c.integer("length");
      for (int i = 0; i < (job.causal ? 1 : 2); ++i)
        library(job.q, job.k, out, length, length, c.integer("heads") * c.integer("width"),
                c.trial().stream());
    };
    c.race("cuBLAS", products, share);
  };
  Problem problem = attention_problem(attention, race);
  problem.large.push_back({{130, 13, 64, 1}});  // a persistent block gets several masked jobs
  problem.timed = {{{4096, 32, 128, 0}}, {{4096, 32, 128, 1}}};
  problem.rival_speeds = {{"cuBLAS", {735'000, 712'000}}};
  return problem;
}

Activity expect_fast_technique(const Problem& problem) {
  const Shape ragged{{100, 1, 128, 0}};
  expect_tensor_cores(problem.run(ragged), products_of(ragged));
  Activity whole = expect_scores_not_stored(problem);
  expect_tensor_cores(whole, products_of({{512, 1, 64, 0}}));

  const Shape causal{{512, 1, 64, 1}};
  const Activity masked = problem.run(causal);
  expect_tensor_cores(masked, products_of(causal));
  expect_at_most(100 * static_cast<double>(masked.tensor_products) /
                     static_cast<double>(whole.tensor_products),
                 80, "tiles-not-skipped",
                 "the tensor cores do {:.0f}% as much work as with no mask, and 80% is allowed",
                 main_launch(masked).where);
  return whole;
}

Activity expect_scores_not_stored(const Problem& problem) {
  constexpr std::size_t length = 512;
  Activity activity = problem.run({{length, 1, 64, 0}});
  std::uint64_t bytes = 0;
  for (const auto& [name, use] : activity.buffers) bytes += name == "out" ? 0 : use.bytes_written;
  expect_technique(bytes < length * length * sizeof(__half),
                   {"scores-stored",
                    fmt::format("kernels store {} bytes in global memory beside out, which is "
                                "enough for every score",
                                bytes),
                    main_launch(activity).where});
  return activity;
}

}  // namespace grading::attention
