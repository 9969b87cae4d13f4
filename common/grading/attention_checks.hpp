// Compares an attention with the reference, and names the mistake that gives the same wrong row.
#pragma once

#include "common/grading/attention.hpp"

namespace grading::attention {

inline constexpr const char* not_divided = "not-divided";
inline constexpr const char* not_rescaled = "not-rescaled";
inline constexpr const char* out_of_range = "exp-out-of-range";
inline constexpr const char* padded_keys = "padded-keys";
inline constexpr const char* wrong_mask = "wrong-mask";
inline constexpr const char* wrong_scale = "wrong-scale";

struct Mistake {
  Method method;
  const char* topic;
  std::string evidence;
};

inline std::vector<Mistake> usual_mistakes(const Job& job, std::size_t row) {
  const Method right = right_method(job, row);
  const std::size_t query = row % job.queries;
  std::vector<Mistake> all;
  const auto add = [&](const char* topic, const std::string& evidence) -> Method& {
    return all.emplace_back(right, topic, evidence).method;
  };
  add(not_divided, "is the weighted sum, not divided by the total of the weights").divides = false;
  add(wrong_scale, "has scores that are not divided by the square root of width").scale = 1;
  add(wrong_scale, "has scores that are divided by width, not by its square root").scale *=
      right.scale;
  add(wrong_scale, "has weights of 2^score. With exp2f, multiply the score by log2(e) first")
      .scale *= std::log(2);
  for (const auto& [first, end] : {std::pair{std::size_t{0}, right.end_key - 1},
                                   {0, right.end_key + 1},
                                   {0, query + 1},
                                   {0, job.length},
                                   {query, job.length}}) {
    if (first >= end || end > job.length) continue;
    Method& method = add(wrong_mask, fmt::format("attends to keys {} to {}, but should see 0 to {}",
                                                 first, end - 1, right.end_key - 1));
    method.first_key = first;
    method.end_key = end;
  }
  for (std::size_t tile = 256; tile > 0; tile /= 2) {
    const std::size_t padding = -right.end_key % tile;
    add(padded_keys, fmt::format("counts {} more keys, each with a score of 0. A key that is not "
                                 "there needs a score of -infinity",
                                 padding))
        .padding = padding;
    for (const auto& [sums, total, what] : {std::tuple{false, true, "the sums are"},
                                            {true, false, "the total of the weights is"},
                                            {false, false, "neither the sums nor the total is"}}) {
      Method& method = add(not_rescaled, fmt::format("is what results if {}{} rescaled when the "
                                                     "largest score grows",
                                                     what, sums || total ? " not" : ""));
      method.tile = tile;
      method.rescales_sums = sums;
      method.rescales_total = total;
    }
  }
  return all;
}

inline Finding diagnose(const Job& job, const Finding& plain, const std::vector<__half>& actual,
                        std::size_t wrong) {
  if (is_garbage(actual[wrong])) return plain;
  if (job.inputs == sink && __half2float(actual[wrong]) == 0)
    return plain.with(topic::wrong_value,
                      "A key with a tiny weight still counts, so it may not be skipped");
  const auto gives = [&](std::size_t row, const Method& method) {
    const auto is_near = [](const Expected& one, float value) {
      return within(value, one.value, one.tolerance);
    };
    return std::ranges::equal(attend(job, row, method),
                              std::span(actual).subspan(row * job.width, job.width), is_near);
  };
  const auto name = [&](std::size_t row) {
    const std::string head = fmt::format("head {}", row / job.queries);
    return job.queries == 1 ? head : fmt::format("query {} of {}", row % job.queries, head);
  };
  // A query that sees no key has no result to match, so the head's last query is tried too.
  const std::size_t first = wrong / job.width;
  for (const std::size_t row : {first, first - first % job.queries + job.queries - 1}) {
    if (job.length == 0 || job.length > 5000 || gives(row, right_method(job, row))) continue;
    std::vector<Mistake> matches = usual_mistakes(job, row);
    std::erase_if(matches, [&](const Mistake& one) { return !gives(row, one.method); });
    // With few keys, two kinds of mistake can give one result. Then neither is named.
    const auto is_same_kind = [&](const Mistake& one) { return one.topic == matches[0].topic; };
    if (!matches.empty() && std::ranges::all_of(matches, is_same_kind))
      return plain.with(matches[0].topic,
                        "The result for " + name(row) + " " + matches[0].evidence);
  }

  // An error of a few parts in a thousand need not come from a narrow type here.
  Finding placed = plain.with(topic::wrong_value, "It belongs to " + name(first));
  if (job.capacity > job.length) {
    placed.text += fmt::format(". Each head's cache has {} rows, and those from {} on hold NaN",
                               job.capacity, job.length);
  }
  if (std::isfinite(__half2float(actual[wrong]))) return placed;
  // With these inputs, the same shape has already been right with small scores.
  if (job.inputs == large_values)
    return placed.with("half-sums", "A half is infinite above 65,504, so the sums must be floats");
  if (job.inputs >= one_high_score) {
    return placed.with(
        out_of_range, "Keep scores in floats, and subtract the largest one that the query may see");
  }
  return placed;
}

inline void expect_attention(Case& c, const Job& job, const Output<__half>& out) {
  std::pair<std::size_t, std::vector<Expected>> latest{SIZE_MAX, {}};
  const auto right = [&](std::size_t i) {
    if (const std::size_t row = i / job.width; latest.first != row)
      latest = {row, attend(job, row, right_method(job, row))};
    return latest.second[i % job.width];
  };
  c.expect(out, right, std::bind_front(diagnose, std::cref(job)));
}

}  // namespace grading::attention
