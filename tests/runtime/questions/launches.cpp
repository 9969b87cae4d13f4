// Launching kernels, their attributes, and occupancy.
#include "tests/runtime/questions/setup.hpp"

namespace questions::launches {

cudaError_t launch_with(dim3 grid, dim3 block, size_t shared_bytes = 0) {
  Addition addition(on_device(), 1);
  return cudaLaunchKernel(add_kernel, grid, block, addition.arguments, shared_bytes, nullptr);
}

cudaError_t launch_together(dim3 grid) {
  Addition addition(on_device(), 1);
  return cudaLaunchCooperativeKernel(add_kernel, grid, 32, addition.arguments, 0, nullptr);
}

cudaError_t launch_with_attribute(cudaLaunchAttributeID id, dim3 grid) {
  Addition addition(on_device(), 1);
  cudaLaunchAttribute attribute{};
  attribute.id = id;
  attribute.val.cooperative = 1;
  const cudaLaunchConfig_t config{grid, 32, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelExC(&config, add_kernel, addition.arguments);
}

cudaError_t allow_shared(int shared_bytes) {
  return cudaFuncSetAttribute(add_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              shared_bytes);
}

cudaFuncAttributes attributes_of(const void* kernel) {
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, kernel));
  return attributes;
}

Answer resident_blocks(const void* kernel, int block_size, size_t shared_bytes = 0) {
  int blocks = -1;
  return {cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size, shared_bytes),
          blocks > 0};
}

const void* not_a_kernel() { return reinterpret_cast<const void*>(do_nothing); }

QUESTION(empty_grid_or_block) {
  return {launch_with(0, 1), launch_with(1, 0), launch_with({1, 1, 0}, 1)};
}

QUESTION(block_too_large) {
  return {launch_with(1, 1024), launch_with(1, 1025), launch_with(1, {32, 33})};
}

QUESTION(block_too_deep) { return {launch_with(1, {1, 1, 64}), launch_with(1, {1, 1, 65})}; }

QUESTION(grid_too_large) {
  return {launch_with(1U << 31, 1), launch_with({1, 65536}, 1), launch_with({1, 1, 65536}, 1)};
}

QUESTION(past_launch_bounds) {
  return cudaLaunchKernel(bounded_kernel, 1, 65, nullptr, 0, nullptr);
}

QUESTION(default_shared_limit) {
  return {launch_with(1, 1, 48 << 10), launch_with(1, 1, (48 << 10) + 1)};
}

QUESTION(static_shared_memory_counts) {
  return {cudaLaunchKernel(bounded_kernel, 1, 1, nullptr, 47 << 10, nullptr),
          cudaLaunchKernel(bounded_kernel, 1, 1, nullptr, 48 << 10, nullptr)};
}

QUESTION(shared_limit_raised) {
  return {allow_shared(64 << 10), launch_with(1, 1, 64 << 10), launch_with(1, 1, 65 << 10)};
}

QUESTION(shared_limit_lowered) {
  return {allow_shared(16), launch_with(1, 1, 32),
          attributes_of(add_kernel).maxDynamicSharedSizeBytes};
}

QUESTION(shared_limit_invalid) { return {allow_shared(1 << 20), allow_shared(-2)}; }

QUESTION(null_kernel) { return launch(nullptr, nullptr); }

QUESTION(host_function_as_kernel) { return launch(not_a_kernel(), nullptr); }

QUESTION(arguments_missing) { return cudaLaunchKernel(add_kernel, 1, 1, nullptr, 0, nullptr); }

QUESTION(cooperative_too_large) { return {launch_together(2), launch_together(1 << 20)}; }

QUESTION(cooperative_by_attribute) {
  return {launch_with_attribute(cudaLaunchAttributeCooperative, 2),
          launch_with_attribute(cudaLaunchAttributeCooperative, 1 << 14)};
}

QUESTION(attribute_unknown) { return launch_with_attribute(unnamed<cudaLaunchAttributeID>(31), 1); }

QUESTION(attributes) {
  const cudaFuncAttributes found = attributes_of(bounded_kernel);
  return {found.maxThreadsPerBlock, found.sharedSizeBytes, found.maxDynamicSharedSizeBytes,
          found.preferredShmemCarveout};
}

QUESTION(attributes_of_host_function) {
  return cudaFuncGetAttributes(unused<cudaFuncAttributes>(), not_a_kernel());
}

QUESTION(attributes_into_null) { return cudaFuncGetAttributes(nullptr, add_kernel); }

QUESTION(carveout) {
  const auto which = cudaFuncAttributePreferredSharedMemoryCarveout;
  return {cudaFuncSetAttribute(add_kernel, which, 101), cudaFuncSetAttribute(add_kernel, which, 50),
          attributes_of(add_kernel).preferredShmemCarveout};
}

QUESTION(set_unknown_attribute) {
  return cudaFuncSetAttribute(add_kernel, unnamed<cudaFuncAttribute>(1), 0);
}

QUESTION(cache_config) {
  return {cudaFuncSetCacheConfig(add_kernel, cudaFuncCachePreferShared),
          cudaFuncSetCacheConfig(not_a_kernel(), cudaFuncCachePreferShared)};
}

QUESTION(name_of_kernel) {
  const char* name = nullptr;
  return {cudaFuncGetName(&name, add_kernel), name};
}

QUESTION(parameters_of_kernel) {
  size_t offset = 0;
  size_t size = 0;
  return {cudaFuncGetParamInfo(add_kernel, 1, &offset, &size), offset, size,
          cudaFuncGetParamInfo(add_kernel, 2, &offset, &size)};
}

QUESTION(launch_by_handle) {
  cudaKernel_t kernel = nullptr;
  int* counter = on_device();
  return {cudaGetKernel(&kernel, add_kernel), launch(kernel, nullptr, counter, 3),
          contents(counter)};
}

QUESTION(occupancy_of_empty_block) { return resident_blocks(add_kernel, 0); }

QUESTION(occupancy_of_impossible_block) {
  return {resident_blocks(add_kernel, 2048), resident_blocks(add_kernel, 32, 1 << 20)};
}

QUESTION(occupancy_past_launch_bounds) { return resident_blocks(bounded_kernel, 128); }

QUESTION(occupancy_with_invalid_flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(unused<int>(), add_kernel, 32, 0,
                                                                bad_flags);
}

QUESTION(available_shared_memory) {
  size_t available = 0;
  return {cudaOccupancyAvailableDynamicSMemPerBlock(&available, add_kernel, 1, 32), available};
}

}  // namespace questions::launches
