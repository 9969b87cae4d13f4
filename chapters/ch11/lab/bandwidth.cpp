// How many bytes must a layer move before it uses the card's whole bandwidth?
#include "chapters/ch11/lab/layers.hpp"

namespace ch11 {
namespace {

using namespace lab;

// The sizes of the largest array, in elements of 4 bytes.
std::vector<std::size_t> words() {
  return sizes(1 << 10, fitting(1 << 26, 3 * sizeof(float)), 4);
}

template <typename Layer>
void record_rate(const std::string& series, const Layer& layer) {
  const Timing timing = time(layer.task());
  record(series, layer.bytes(), 1e-9 * layer.bytes() / timing.median,
         timing.spread);
}

void layer_norm() {
  constexpr std::size_t columns = 1024;
  for (const std::size_t n : words())
    record_rate("layer_norm", Rows(n / columns, columns));
}

void int4_matvec() {
  constexpr std::size_t columns = 4096;
  for (const std::size_t n : words())
    record_rate("int4_matvec", PackedMatrix(8 * n / columns, columns));
}

void decode(const std::string& series, std::size_t heads) {
  constexpr std::size_t width = 64;
  for (const std::size_t n : words()) {
    const std::size_t length = n / (heads * width);
    if (length > 0) record_rate(series, Cache(heads, length, width));
  }
}

void decode_attention() {
  decode("decode_attention, 1 head", 1);
  decode("decode_attention, 32 heads", 32);
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* name :
       {"layer_norm", "int4_matvec", "decode_attention, 1 head"}) {
    const Series rates = results[name];
    sentences.push_back(
        say("{}: {} GB/s on {} bytes, and {} GB/s on {} bytes.",
            {name, figure(rates.first().value), count(rates.first().x),
             figure(rates.last().value), count(rates.last().x)}));
  }
  return sentences;
}

const Lab experiment({.number = 1,
                      .name = "bandwidth",
                      .title = "The bandwidth that each layer reaches",
                      .x = {"bytes", Scale::log2},
                      .value = {"GB/s", Scale::log10},
                      .parts = {{"layer_norm", layer_norm},
                                {"int4_matvec", int4_matvec},
                                {"decode_attention", decode_attention}},
                      .finding = finding});

}  // namespace
}  // namespace ch11
