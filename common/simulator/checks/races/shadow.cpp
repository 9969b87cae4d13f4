#include "common/simulator/checks/races/shadow.hpp"

namespace sim {

void Shadow::split_into_packs(Layer& layer) {
  Packs* packs = packs_.take();
  for (std::size_t pack = 0; pack < packs_per_line; ++pack)
    packs->stamps[pack] = layer.at(pack * words_per_pack);
  packs->log_widths.fill(layer.log_width_at(0));
  layer.summary.bytes = Layer::by_pack;
  layer.packs = packs;
}

void Shadow::split_into_words(Layer& layer) {
  Stamps* words = words_.take();
  for (std::size_t word = 0; word < words_per_line; ++word) (*words)[word] = layer.at(word);
  if (layer.summary.bytes == Layer::by_pack) packs_.give_back(layer.packs);
  layer.summary.bytes = Layer::by_word;
  layer.words = words;
}

}  // namespace sim
