// NPP, as far as the labs use it, for the simulator. The host does the work.
#include <algorithm>

#include "common/lab/measure/arrays.hpp"
#include "tests/ch06/rivals.hpp"

bool ch06::has_npp() { return true; }

void ch06::npp_convolve(const float* in, float* out, int width, int height,
                        const float* reversed_weights, int radius, cudaStream_t) {
  const std::size_t side = 2 * radius + 1;
  const std::vector<float> weights = lab::to_host(reversed_weights, side * side);
  const std::vector<float> image = lab::to_host(in, std::size_t{1} * width * height);
  std::vector<float> sums(image.size());
  for (int i = 0; i < width * height; ++i) {
    auto weight = weights.rbegin();
    for (int y = i / width - radius; y <= i / width + radius; ++y) {
      for (int x = i % width - radius; x <= i % width + radius; ++x)
        sums[i] +=
            *weight++ * image[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
    }
  }
  lab::copy(out, sums.data(), sums.size());
}
