// What a block knows of its cluster, and which clusters can be launched.
#include "tests/runtime/questions/hopper/setup.hpp"

namespace questions::clusters {

// Shows what cluster_kernels.cu finds in the last block, and a checksum for all the blocks.
void answer_places(const std::string& name, Launch launch) {
  const size_t blocks = size_t{launch.grid.x} * launch.grid.y * launch.grid.z;
  const Bytes zeros(blocks * words_of_block * sizeof(unsigned));
  std::uint8_t* out = upload(zeros);
  require(launch.start(place_kernel, {static_cast<void*>(&out)}));
  const Bytes found = download(out, zeros.size());
  const Elements words = unpacked(found, sizeof(unsigned));
  answer_bits(name + ".last", {words.end() - words_of_block, words.end()});
  answer_checksum(name, found);
}

cudaError_t allow_large(const void* kernel) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
}

QUESTION(places) {
  answer_places("none", {{3, 2}});
  answer_places("of_1", {{3, 2}, 1});
  answer_places("of_3", {6, 3});
  answer_places("of_2_2_2", {{4, 6, 2}, dim3(2, 2, 2)});
  answer_places("of_1_3_2", {{2, 3, 4}, dim3(1, 3, 2)});
  require(allow_large(place_kernel));
  answer_places("of_4_4", {{8, 4}, dim3(4, 4)});
  return cudaDeviceSynchronize();
}

// The launch's error, then those of the two occupancy functions with their results. The number of
// clusters depends on the card, so the answer shows only whether any fits.
void answer_launch(const std::string& name, const void* kernel, Launch launch) {
  const cudaLaunchConfig_t config = launch.config();
  int clusters = -1;
  int size = -1;
  answer_part(
      name,
      {launch.start(kernel), cudaOccupancyMaxActiveClusters(&clusters, kernel, &config),
       std::min(clusters, 1), cudaOccupancyMaxPotentialClusterSize(&size, kernel, &config), size});
  require(cudaDeviceSynchronize());
}

void answer_sizes(const std::string& name, const void* kernel) {
  answer_launch(name + ".unsized", kernel, {16});
  answer_launch(name + ".unsized_odd_grid", kernel, {3});
  for (const unsigned size : {1, 2, 3, 4, 8, 9, 16, 17, 32})
    answer_launch(name + ".of_" + std::to_string(size), kernel, {2 * size, size});
  answer_launch(name + ".of_1_2", kernel, {{2, 2}, dim3(1, 2)});
}

Answer attributes_of(const void* kernel) {
  cudaFuncAttributes found{};
  return {cudaFuncGetAttributes(&found, kernel),
          found.clusterDimMustBeSet,
          found.requiredClusterWidth,
          found.requiredClusterHeight,
          found.requiredClusterDepth,
          found.nonPortableClusterSizeAllowed};
}

QUESTION(launches) {
  answer_launch("ragged_x", free_kernel, {5, 2});
  answer_launch("ragged_y", free_kernel, {{2, 3}, dim3(2, 2)});
  answer_launch("ragged_z", free_kernel, {{2, 2, 1}, dim3(1, 1, 2)});
  answer_launch("deep", free_kernel, {{1, 1, 8}, dim3(1, 1, 8)});
  answer_launch("largest_block", free_kernel, {8, 8, 1024});
  answer_launch("block_too_large", free_kernel, {2, 2, 1025});
  answer_launch("ragged_and_block_too_large", free_kernel, {3, 2, 1025});
  answer_launch("too_much_shared", free_kernel, {2, 2, 1, 49 << 10});
  for (const auto& [name, kernel] : {std::pair<std::string, const void*>{"free", free_kernel},
                                     {"pair", pair_kernel},
                                     {"explicit", explicit_kernel},
                                     {"up_to_four", up_to_four_kernel}}) {
    answer_sizes(name, kernel);
    answer_part(name + ".attributes",
                {attributes_of(kernel), allow_large(kernel), attributes_of(kernel)});
    answer_sizes(name + ".large", kernel);
  }
  require(
      cudaFuncSetAttribute(free_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10));
  answer_launch("all_shared", free_kernel, {16, 16, 1024, 227 << 10});
  return cudaDeviceSynchronize();
}

QUESTION(zeros) {
  answer_launch("all_sides", free_kernel, {2, dim3(0, 0, 0)});
  answer_launch("all_sides_of_pair", pair_kernel, {2, dim3(0, 0, 0)});
  answer_launch("grid", free_kernel, {0, 2});
  answer_launch("one_side", free_kernel, {2, 0});

  Launch launch{2, 2};
  const cudaLaunchConfig_t config = launch.config();
  answer_part("null_result", {cudaOccupancyMaxActiveClusters(nullptr, free_kernel, &config),
                              cudaOccupancyMaxPotentialClusterSize(nullptr, free_kernel, &config)});
  return cudaDeviceSynchronize();
}

QUESTION(size_as_attribute) {
  for (const auto& [name, kernel] :
       {std::pair<std::string, const void*>{"free", free_kernel}, {"pair", pair_kernel}}) {
    answer_part(name + ".set",
                {cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterWidth, 4),
                 cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterHeight, 1),
                 cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterDepth, 1),
                 attributes_of(kernel)});
    answer_sizes(name, kernel);
  }
  return cudaDeviceSynchronize();
}

}  // namespace questions::clusters
