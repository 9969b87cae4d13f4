#include "tests/ch12/tensors.hpp"

#include <numeric>

using namespace grading;

namespace ch12 {
namespace {

using enum Mistake;
using Formula = std::function<Tensor(const Step&)>;

constexpr std::size_t head_width = workbook::gpt2_head_width;

// The chapter's own causes of failure. Each has a section of the lesson.
constexpr const char* wrong_cache = "wrong-cache";
constexpr const char* wrong_layer = "wrong-layer";
constexpr const char* wrong_position = "wrong-position";

struct Cause {
  Mistake mistake;
  const char* topic;
  const char* evidence;  // continues "That is the result "
};

constexpr std::array causes{
    Cause{no_position, wrong_layer, "without the position's embedding"},
    Cause{first_position, wrong_position, "for position 0"},
    Cause{no_norm, wrong_layer, "without the norm"},
    Cause{no_epsilon, wrong_layer, "if the norm does not add epsilon to the variance"},
    Cause{no_bias, wrong_layer, "if the products do not add their bias"},
    Cause{transposed, wrong_layer,
          "if the weights are read transposed. They have a row for each output"},
    Cause{no_scale, wrong_layer, "if the scores are not divided by the square root of 64"},
    Cause{own_key_missed, wrong_cache, "if the token does not attend to its own key"},
    Cause{only_own_key, wrong_cache, "if the token attends only to its own key"},
    Cause{no_activation, wrong_layer, "without the GELU"},
    Cause{relu, wrong_layer, "with a ReLU in place of the GELU"},
    Cause{sigmoid_gelu, wrong_layer, "with the sigmoid form of the GELU. GPT-2 uses the tanh form"},
    Cause{no_mlp_residual, wrong_layer, "if the MLP's output replaces x, and is not added to it"},
    Cause{no_attention_residual, wrong_layer,
          "if the attention's output replaces x, and is not added to it"},
    Cause{attention_dropped, wrong_layer,
          "if the MLP's output is added to the layer's input, without the attention's"},
    Cause{mlp_before_attention, wrong_layer,
          "if the MLP reads x from before the attention was added"}};

// The size of the tensors, if there is none.
std::size_t first_wrong(const Tensor& actual, const Tensor& right) {
  const double mean_square = std::inner_product(right.begin(), right.end(), right.begin(), 0.0) /
                             static_cast<double>(right.size());
  const auto is_near = [&](double value, double expected) {
    return within(value, expected, 0x1p-8 * (std::abs(expected) + std::sqrt(mean_square)));
  };
  return std::ranges::mismatch(actual, right, is_near).in1 - actual.begin();
}

class Comparison {
 public:
  explicit Comparison(const Step& step) : step_(step) {}

  void expect_tensor(const std::string& name, const Tensor& actual, const Formula& formula) const {
    const Tensor right = formula(step_);
    const std::size_t i = first_wrong(actual, right);
    if (i == actual.size()) return;
    const Finding plain =
        at_step(topic::wrong_value, fmt::format("element {} of {} is {:.5g}, but should be {:.5g}",
                                                i, name, actual[i], right[i]));
    std::vector<Cause> matches;
    std::ranges::copy_if(causes, std::back_inserter(matches), [&](const Cause& cause) {
      const Step wrong{step_.model, step_.token, step_.position, cause.mistake};
      return first_wrong(actual, formula(wrong)) == actual.size();
    });
    // If two mistakes give the same tensor, neither is named.
    if (matches.size() == 1)
      fail(plain.with(matches[0].topic, std::string("That is the result ") + matches[0].evidence));
    if (step_.model.kind == large_mean)
      fail(plain.with(wrong_layer,
                      "In the norm, subtract the mean before you square or round a value"));
    if (step_.model.kind == far_scores && std::isnan(actual[i]))
      fail(plain.with("exp-out-of-range", "Subtract the head's largest score before exp"));
    if (step_.model.kind == large_activations && std::isnan(actual[i]))
      fail(plain.with(wrong_layer, "If you compute tanh from exp, it overflows here. Use tanhf"));
    fail(plain);
  }

  Tensor written(const std::string& name, std::span<const float> values) const {
    const auto garbage = std::ranges::find_if(values, is_garbage<float>);
    if (garbage != values.end())
      fail(at_step(topic::unwritten, fmt::format("element {} of {} is never written",
                                                 garbage - values.begin(), name)));
    return {values.begin(), values.end()};
  }

  // The step's row of a cache, for all the heads. The other rows must not have changed.
  Tensor new_row(const std::string& name, const std::vector<__half>& now,
                 const std::vector<__half>& before) const {
    Tensor row;
    bool has_changed = false;
    for (std::size_t i = 0; i < now.size(); ++i) {
      const std::size_t position = i / head_width % step_.model.context;
      const bool differs = __half_raw(now[i]).x != __half_raw(before[i]).x;
      if (position == step_.position) {
        row.push_back(__half2float(now[i]));
        has_changed = has_changed || differs;
      } else if (differs) {
        fail(at_step(
            wrong_cache,
            fmt::format("row {} of head {} in {} is changed, but only row {} may be", position,
                        i / head_width / step_.model.context, name, step_.position)));
      }
    }
    if (!has_changed)
      fail(
          at_step(wrong_cache, fmt::format("row {} of {} is never written", step_.position, name)));
    return row;
  }

 private:
  Finding at_step(const std::string& topic, const std::string& text) const {
    const std::size_t layers = step_.model.layers.size();
    return Finding{topic, text}.with(fmt::format(
        "This is milestone {}, in the step for token {} at position {}. No earlier tensor is wrong",
        layers == 0   ? "1 of 3 (no layers)"
        : layers == 1 ? "2 of 3 (one layer)"
                      : "3 of 3 (the whole model)",
        step_.token, step_.position));
  }

  const Step& step_;
};

}  // namespace

void expect_tensors(const Step& step, const Results& results, const std::vector<Cache>& before) {
  const Model& model = step.model;
  const Comparison compare(step);
  const auto expect_hidden = [&](std::size_t row, const std::string& what, const Formula& formula) {
    const std::string name = fmt::format("row {} of hidden ({})", row, what);
    Tensor actual =
        compare.written(name, std::span(results.hidden).subspan(row * model.width, model.width));
    compare.expect_tensor(name, actual, formula);
    return actual;
  };

  // Each tensor's reference starts from the answer's own earlier ones, so errors do not add up.
  Tensor x = expect_hidden(0, "the embedding", &Step::embedding);
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    const Layer& layer = model.layers[i];
    const Cache& cache = results.caches[i];
    const auto expect_cached = [&](const Halves& array, auto rows, std::size_t part) {
      compare.expect_tensor("the new row of " + array.name,
                            compare.new_row(array.name, cache.*rows, before[i].*rows),
                            [&](const Step& one) { return one.projection(layer, x, part); });
    };
    if (model.kind != only_mlp) {
      expect_cached(layer.keys, &Cache::keys, 1);
      expect_cached(layer.values, &Cache::values, 2);
    }
    x = expect_hidden(i + 1, fmt::format("the output of layer {}", i),
                      [&](const Step& one) { return one.after_layer(layer, x, cache); });
  }
  compare.expect_tensor("logits", compare.written("logits", results.logits),
                        [&](const Step& one) { return one.logits(x); });
}

}  // namespace ch12
