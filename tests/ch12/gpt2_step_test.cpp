#include "common/grading/grading.hpp"
#include "tests/ch12/tensors.hpp"

using namespace grading;
using namespace ch12;

namespace {

// The halves that a step must read.
double halves_read(const Shape& shape) {
  const auto [width, layers, vocabulary, position] =
      std::array{shape.sides[0], shape.sides[1], shape.sides[2], shape.sides[3]};
  return static_cast<double>(width * (layers * (12 * width + 2 * position) + vocabulary));
}

std::vector<Cache> caches_of(const Case& c, const Model& model) {
  std::vector<Cache> caches;
  caches.reserve(model.layers.size());
  for (const Layer& layer : model.layers)
    caches.push_back({c.download(layer.keys), c.download(layer.values)});
  return caches;
}

void check(Case& c) {
  const Model model(c);
  const std::size_t vocabulary = c["vocabulary"];
  const auto token = c.trial().input<int>("token", {c.integer("vocabulary") - 1}, 1);
  const auto position = c.trial().input<int>("position", {c.integer("position")}, 3);
  const auto hidden = c.output<float>("hidden", (model.layers.size() + 1) * model.width);
  const auto logits = c.output<float>("logits", vocabulary);
  void* scratch = c.scratch(workbook::gpt2_scratch_bytes(c.integer("width")));
  const Call call = [&](cudaStream_t stream) {
    workbook::gpt2_step(model.on_device, token, position, hidden, logits, scratch, stream);
  };
  c.needs({sizeof(__half) * halves_read(c.shape()), halves_read(c.shape())});
  c.rate(1, "tokens/s");
  c.works_on(model.token_embeddings.size / 2);
  c.race_bandwidth(0.1);
  const GraphExec graph = c.trial().capture(call);
  if (c.is_sample()) {
    c.call([&](cudaStream_t stream) { CUDA_CHECK(cudaGraphLaunch(graph, stream)); });
    return c.expect_written(logits);
  }

  const std::size_t steps = c.is_timed() || halves_read(c.shape()) > 1 << 19 ? 1 : 3;
  std::vector<Cache> before = caches_of(c, model);
  for (std::size_t at = c["position"]; at < std::min(c["position"] + steps, model.context); ++at) {
    const Step step{model, at == c["position"] ? vocabulary - 1 : c.random().below(vocabulary), at};
    token.set(0, static_cast<int>(step.token));
    position.set(0, static_cast<int>(step.position));
    c.trial().replay(graph);
    Results results{c.download(hidden), c.download(logits), caches_of(c, model)};
    expect_tensors(step, results, before);
    before = std::move(results.caches);
  }
}

Parameter weights_parameter() {
  Parameter weights = setting("weights", 0, large_activations, {ordinary_weights});
  weights.words = [](std::size_t kind) {
    return std::array{"",
                      "zeros in attention_out, so that only the MLP counts",
                      "zeros in mlp_out, so that only the attention counts",
                      "tiny embeddings",
                      "embeddings whose mean is far larger than their spread",
                      "scores far from 0",
                      "large inputs to the GELU"}
        .at(kind);
  };
  return weights;
}

constexpr std::size_t last_position = (1 << 13) - 1;

Parameter position_parameter() {
  Parameter position{"position", 0, last_position, {2}, {0}};
  position.words = [](std::size_t first) {
    return fmt::format("position = {} (in a context of {})", first, context_for(first));
  };
  return position;
}

// The edges are milestone 1. The small cases go through the other two.
const Tests tests(
    {.parameters =
         {{.name = "width",
           .least = 64,
           .most = 2048,
           .typical = {64},
           .edges = {64, 192},
           .multiple = 64},
          {.name = "layer_count", .most = 48, .typical = {1}, .edges = {0}, .most_searched = 3},
          {"vocabulary", 1, 1 << 17, {37}, {37}},
          position_parameter(),
          weights_parameter()},
     .check = check,
     .fits = [](const Shape& shape) { return halves_read(shape) <= 1 << 29; },
     .cost = [](const Shape& shape) { return 4 * halves_read(shape); },
     .small = {{{64, 0, 37, 0, tiny_embeddings}},
               {{64, 0, 37, 0, large_mean}},
               {{64, 1, 37, 0, only_mlp}},
               {{64, 1, 37, 6, only_attention}},
               {{128, 1, 37, 0, only_attention}},
               {{128, 1, 37, 0, far_scores}},
               {{64, 1, 37, 0, tiny_embeddings}},
               {{64, 1, 37, 0, large_mean}},
               {{64, 1, 37, 0, large_activations}},
               {{64, 1, 1, 31}},
               {{64, 3, 130, 0}}},
     .large = {{{128, 2, 37, 63}},
               {{64, 1, 37, 255}},
               {{64, 1, 37, 1100}},
               {{320, 1, 37, 5}},
               {{1088, 0, 50, 0}},
               {{64, 0, 4099, 0}}},
     .on_gpu = {{{768, 2, 50'257, 700}},
                {{2048, 1, 37, 3}},
                {{64, 48, 37, 0}},
                {{128, 1, 1 << 17, last_position}}},
     .varied = {{{64, 1, 37, 2}}},
     .limits = {{{2048, 1, 1 << 17, last_position}}, {{64, 48, 1, 0}}},
     .ordinary = {{{128, 2, 128, 0}}},
     .timed = {{{768, 12, 50'257, 256}}},
     .rival_speeds = {{"a copy", {10'200}}},
     .shown = {{64, 1, 8, 0}},
     .is_shrunk = false});

}  // namespace
