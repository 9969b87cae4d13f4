#include "tests/ch12/model.hpp"

using namespace grading;

namespace ch12 {
namespace {

constexpr std::size_t head_width = workbook::gpt2_head_width;

// `element(i, noise)` gives each value, from noise between -1 and 1.
Values<float> seeded(const auto& element) {
  return {[element](Random& random, std::size_t count) {
    std::vector<float> values(count);
    for (std::size_t i = 0; i < count; ++i)
      values[i] = static_cast<float>(element(i, random.signed_unit()));
    return values;
  }};
}

Halves uniform(Case& c, const std::string& name, std::size_t count, double spread,
               double mean = 0) {
  return c.input<__half, float>(
      name, count, seeded([=](std::size_t, double noise) { return mean + spread * noise; }));
}

class Maker {
 public:
  Maker(Case& c, const Model& model, std::string prefix)
      : c_(c), model_(model), prefix_(std::move(prefix)) {}

  Pair norm(const std::string& name) const {
    return {uniform(c_, prefix_ + name + ".gain", model_.width, 0.5, 1),
            uniform(c_, prefix_ + name + ".bias", model_.width, 0.5)};
  }

  // Its outputs are about `gain` times as large as its inputs.
  Pair linear(const std::string& name, std::size_t outputs, std::size_t inputs, double gain) const {
    return {uniform(c_, prefix_ + name + ".weights", outputs * inputs, gain * spread(inputs)),
            uniform(c_, prefix_ + name + ".bias", outputs, gain / 2)};
  }

  // For far scores, the first element of each head's query and key is a large constant.
  Pair qkv() const {
    const std::size_t width = model_.width;
    const auto is_constant = [&](std::size_t row) {
      return model_.kind == far_scores && row < 2 * width && row % head_width == 0;
    };
    const auto weight = [&](std::size_t i, double noise) {
      return is_constant(i / width) ? 0 : spread(width) * noise;
    };
    const auto bias = [&](std::size_t row, double noise) {
      return !is_constant(row) ? noise / 2 : row == head_width ? -64.0 : 64.0;
    };
    return {c_.input<__half, float>(prefix_ + "qkv.weights", 3 * width * width, seeded(weight)),
            c_.input<__half, float>(prefix_ + "qkv.bias", 3 * width, seeded(bias))};
  }

  Halves cache(const std::string& name) const {
    const std::size_t filled = c_.is_sample() ? SIZE_MAX : c_["position"];
    const auto element = [&](std::size_t i, double noise) {
      return i / head_width % model_.context < filled ? 2 * noise : NAN;
    };
    return c_.in_out<__half, float>(prefix_ + name, model_.context * model_.width, seeded(element));
  }

 private:
  static double spread(std::size_t inputs) { return std::sqrt(3 / static_cast<double>(inputs)); }

  Case& c_;
  const Model& model_;
  std::string prefix_;
};

workbook::Norm as_norm(const Pair& pair) { return {pair.weights, pair.bias}; }
workbook::Linear as_linear(const Pair& pair) { return {pair.weights, pair.bias}; }

}  // namespace

Model::Model(Case& c)
    : width(c["width"]),
      context(context_for(c["position"])),
      kind(static_cast<Weights>(c["weights"])) {
  const double spread = kind == tiny_embeddings ? 0x1p-8 : 1;
  token_embeddings = uniform(c, "token_embeddings", c["vocabulary"] * width, spread);
  position_embeddings = uniform(c, "position_embeddings", context * width, spread / 2,
                                kind == large_mean ? 500 : spread / 2);
  final_norm = Maker(c, *this, "").norm("final_norm");
  const auto table = c.trial().host<workbook::Gpt2Layer>("layers", c["layer_count"]);
  for (workbook::Gpt2Layer& entry : table) {
    const Maker make(c, *this, fmt::format("layers[{}].", layers.size()));
    layers.push_back({make.norm("attention_norm"), make.qkv(),
                      make.linear("attention_out", width, width, kind == only_mlp ? 0 : 1),
                      make.norm("mlp_norm"),
                      make.linear("mlp_in", 4 * width, width, kind == large_activations ? 100 : 1),
                      make.linear("mlp_out", width, 4 * width, kind == only_attention ? 0 : 1),
                      make.cache("keys"), make.cache("values")});
    const Layer& own = layers.back();
    entry = {as_norm(own.attention_norm),
             as_linear(own.qkv),
             as_linear(own.attention_out),
             as_norm(own.mlp_norm),
             as_linear(own.mlp_in),
             as_linear(own.mlp_out),
             own.keys,
             own.values};
  }
  on_device = {c.integer("layer_count"),
               c.integer("width"),
               c.integer("vocabulary"),
               static_cast<int>(context),
               token_embeddings,
               position_embeddings,
               table.data(),
               as_norm(final_norm)};
}

}  // namespace ch12
