#include "chapters/ch11/contract.hpp"
#include "common/grading/attention_checks.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch11/topics.hpp"

using namespace grading;
using namespace grading::attention;
using namespace ch11;

namespace {

void check(Case& c) {
  const std::size_t capacity = c["length"] + c["spare"];
  const Job job =
      make_job(c, {c["heads"], 1, c["length"], capacity, c["width"]}, {"q", "keys", "values"});
  const auto out = c.output<__half>("out", job.q.size);
  void* scratch = c.scratch(workbook::decode_scratch_bytes(c.integer("heads")));
  c.works_on(job.q.size * job.length / 2);
  c.race_bandwidth(0.4);
  c.call([&](cudaStream_t stream) {
    workbook::decode_attention(job.q, job.k, job.v, out, c.integer("heads"), c.integer("length"),
                               static_cast<int>(capacity), c.integer("width"), scratch, stream);
  });
  if (c.is_whole()) return expect_attention(c, job, out);
  // The result depends on every block of the head, and a sample leaves some out.
  c.expect_written(out);
}

void technique(const Problem& problem) {
  constexpr std::size_t length = 8192;
  const Activity activity = problem.run({{length, 1, 64, 0}});
  expect_several_blocks(activity, topic::not_split);
  for (const char* cache : {"keys", "values"}) {
    const double loads = times_loaded(activity, cache, length * 64 * sizeof(__half));
    expect_technique(
        loads <= 1.5,
        {read_again,
         fmt::format("each element of {} is loaded {:.3g} times on average, but once is enough",
                     cache, loads),
         main_launch(activity).where});
  }
  note_cost(activity);
}

Parameter spare_parameter() {
  Parameter spare = setting("spare", 0, 1 << 10, {0, 3}, 3);
  spare.words = [](std::size_t rows) {
    return rows == 0 ? "" : fmt::format("capacity = length + {}", rows);
  };
  return spare;
}

constexpr std::size_t longest = 1 << 20;

const Tests tests([] {
  Problem problem{.parameters = {{"length", 0, longest, {37}, {16, 3, 1, 0}},
                                 {"heads", 0, 1 << 12, {2}, {2}},
                                 width_parameter(),
                                 spare_parameter(),
                                 inputs_parameter()},
                  .check = check,
                  .most_elements = 1 << 22,
                  .patterns = attention::patterns,
                  .is_capturable = true,
                  .cost =
                      [](const Shape& shape) {
                        return static_cast<double>(2 * (shape.sides[0] + 256) * shape.sides[1] *
                                                   shape.sides[2]);
                      },
                  .small = {{{33, 3, 128}}, {{257, 1, 128, 70}}, {{5, 0}}},
                  .large = {{{5000, 1, 128, 3, marked_values}},
                            {{5000, 1, 128, 3, rising_scores}},
                            {{5000, 1, 128, 3, low_scores}},
                            {{1025, 3, 64, 0, marked_values}},
                            {{12'001, 1, 64, 3, marked_values}},
                            {{2, 70, 128}}},
                  .on_gpu = {{{200'001, 1, 128, 3, one_high_score}},
                             {{3001, 40, 128, 3, marked_values}},
                             {{9, 1000}}},
                  .varied = {{{70, 2}}},
                  .limits = {{{longest, 8, 128, 0}}, {{longest, 1, 64}}, {{2048, 1 << 12, 128, 0}}},
                  .ordinary = {{{256, 4, 64, 0}}, {{1024, 2, 128, 0}}},
                  .timed = {{{8192, 32, 128, 0}}},
                  .rival_speeds = {{"a copy", {2340}}},
                  .shown = {{4, 1}},
                  .technique = technique};
  for (std::size_t kind = 0; kind <= large_values; ++kind)
    problem.small.push_back({{700, 1, 64, 3, kind}});
  return problem;
}());

}  // namespace
