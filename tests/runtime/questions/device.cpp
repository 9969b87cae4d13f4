// Choosing and describing the device, its limits and flags, and a reset.
#include "tests/runtime/questions/setup.hpp"

namespace questions::device {

Answer attribute(cudaDeviceAttr which, int number = 0) {
  int value = -1;
  return {cudaDeviceGetAttribute(&value, which, number), value};
}

Answer limit_after_setting(cudaLimit limit, size_t value) {
  size_t found = 0;
  return {cudaDeviceSetLimit(limit, value), cudaDeviceGetLimit(&found, limit), found};
}

QUESTION(count_into_null) { return {cudaGetDeviceCount(nullptr), cudaGetDevice(nullptr)}; }

QUESTION(set_missing) {
  return {cudaSetDevice(no_device), cudaSetDevice(-1), result_of(cudaGetDevice)};
}

QUESTION(initialise) { return {cudaInitDevice(0, 0, 0), cudaInitDevice(no_device, 0, 0)}; }

QUESTION(valid_devices) {
  int numbers[] = {0, no_device};
  return {cudaSetValidDevices(numbers, 2), cudaSetValidDevices(numbers, 1)};
}

QUESTION(choose_without_wishes) { return cudaChooseDevice(unused<int>(), nullptr); }

QUESTION(properties_of_missing) {
  return cudaGetDeviceProperties(unused<cudaDeviceProp>(), no_device);
}

QUESTION(properties_into_null) { return cudaGetDeviceProperties(nullptr, 0); }

QUESTION(properties_of_every_card) {
  const auto card = result_of(cudaGetDeviceProperties, 0);
  return {card.warpSize,       card.maxThreadsPerBlock, card.maxThreadsDim[2], card.maxGridSize[0],
          card.maxGridSize[1], card.sharedMemPerBlock,  card.totalConstMem,    card.regsPerBlock};
}

QUESTION(attribute_of_missing) { return attribute(cudaDevAttrWarpSize, no_device); }

QUESTION(attribute_unknown) {
  return {attribute(unnamed<cudaDeviceAttr>(0)), attribute(unnamed<cudaDeviceAttr>(255))};
}

QUESTION(attribute_into_null) { return cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0); }

QUESTION(attribute_alignments) {
  return {attribute(cudaDevAttrTextureAlignment), attribute(cudaDevAttrTexturePitchAlignment),
          attribute(cudaDevAttrSurfaceAlignment)};
}

QUESTION(attribute_reserved_shared_memory) {
  return attribute(cudaDevAttrReservedSharedMemoryPerBlock);
}

QUESTION(versions_into_null) {
  return {cudaDriverGetVersion(nullptr), cudaRuntimeGetVersion(nullptr)};
}

QUESTION(bus_id_finds_the_device) {
  char id[32] = {};
  int number = -1;
  return {cudaDeviceGetPCIBusId(id, sizeof id, 0), cudaDeviceGetByPCIBusId(&number, id), number};
}

QUESTION(peer_is_itself) {
  int can = -1;
  return {cudaDeviceCanAccessPeer(&can, 0, 0), can, cudaDeviceCanAccessPeer(&can, 0, no_device)};
}

QUESTION(enable_peer_access) {
  return {cudaDeviceEnablePeerAccess(0, 0), cudaDeviceEnablePeerAccess(no_device, 0),
          cudaDeviceDisablePeerAccess(no_device)};
}

QUESTION(peer_attribute_of_itself) {
  return cudaDeviceGetP2PAttribute(unused<int>(), cudaDevP2PAttrAccessSupported, 0, 0);
}

QUESTION(flags_are_kept) {
  return {result_of(cudaGetDeviceFlags), cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync),
          result_of(cudaGetDeviceFlags)};
}

QUESTION(flags_after_first_use) {
  on_device();
  return cudaSetDeviceFlags(cudaDeviceScheduleYield);
}

QUESTION(flags_invalid) {
  return {cudaSetDeviceFlags(bad_flags),
          cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield)};
}

QUESTION(cache_config_is_kept) {
  return {cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), result_of(cudaDeviceGetCacheConfig)};
}

QUESTION(cache_config_invalid) { return cudaDeviceSetCacheConfig(unnamed<cudaFuncCache>(9)); }

QUESTION(default_limits) {
  return {result_of(cudaDeviceGetLimit, cudaLimitStackSize),
          result_of(cudaDeviceGetLimit, cudaLimitMallocHeapSize),
          result_of(cudaDeviceGetLimit, cudaLimitDevRuntimePendingLaunchCount)};
}

QUESTION(limit_unknown) { return limit_after_setting(unnamed<cudaLimit>(99), 1); }

QUESTION(stack_limit_is_rounded) { return limit_after_setting(cudaLimitStackSize, 2001); }

QUESTION(stack_limit_too_large) { return limit_after_setting(cudaLimitStackSize, 1 << 20); }

QUESTION(fetch_granularity_limit) {
  return {limit_after_setting(cudaLimitMaxL2FetchGranularity, 32),
          cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256)};
}

QUESTION(heap_limit_bounds_malloc) {
  int* succeeded = on_device();
  const size_t size = 16 << 20;
  return {launch(malloc_kernel, nullptr, succeeded, size), contents(succeeded)};
}

QUESTION(heap_limit_raised) {
  int* succeeded = on_device();
  const size_t size = 16 << 20;
  return {limit_after_setting(cudaLimitMallocHeapSize, 4 * size),
          launch(malloc_kernel, nullptr, succeeded, size), contents(succeeded)};
}

QUESTION(heap_limit_after_malloc) {
  require(launch(malloc_kernel, nullptr, on_device(), bytes));
  require(cudaDeviceSynchronize());
  return limit_after_setting(cudaLimitMallocHeapSize, 32 << 20);
}

QUESTION(priority_range_into_null) { return cudaDeviceGetStreamPriorityRange(nullptr, nullptr); }

QUESTION(reset_restores_limits) {
  require(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  return {cudaDeviceReset(), result_of(cudaDeviceGetLimit, cudaLimitStackSize)};
}

QUESTION(reset_restores_variables) {
  require(cudaMemcpyToSymbol(device_symbol, pageable(9), sizeof(int)));
  int value = 0;
  return {cudaDeviceReset(), cudaMemcpyFromSymbol(&value, device_symbol, sizeof value), value};
}

QUESTION(reset_frees_memory) {
  int* buffer = on_device();
  return {cudaDeviceReset(), cudaFree(buffer)};
}

QUESTION(reset_unregisters_memory) {
  int* buffer = registered();
  return {cudaDeviceReset(), cudaHostRegister(buffer, bytes, 0)};
}

QUESTION(reset_and_the_last_error) {
  return {cudaSetDevice(no_device), cudaDeviceReset(), cudaGetLastError()};
}

Answer sum_by_recursion(int depth) {
  int* sum = on_device();
  return {launch(recursion_kernel, nullptr, sum, depth), contents(sum)};
}

QUESTION(recursion_within_the_stack) { return sum_by_recursion(7); }

QUESTION(recursion_past_the_stack) { return sum_by_recursion(200); }

QUESTION(recursion_with_a_larger_stack) {
  return {cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10), sum_by_recursion(200)};
}

QUESTION(same_heap_limit_after_malloc) {
  require(launch(malloc_kernel, nullptr, on_device(), bytes));
  require(cudaDeviceSynchronize());
  return limit_after_setting(cudaLimitMallocHeapSize, 8 << 20);
}

QUESTION(limit_into_null) { return cudaDeviceGetLimit(nullptr, cudaLimitStackSize); }

QUESTION(limit_of_depth) { return limit_after_setting(cudaLimitDevRuntimeSyncDepth, 4); }

QUESTION(setting_a_limit_waits) {
  return waits_for(nullptr, [] { return cudaDeviceSetLimit(cudaLimitStackSize, 4096); });
}

QUESTION(peer_into_null) { return cudaDeviceCanAccessPeer(nullptr, 0, 0); }

QUESTION(fast_sines_of_large_angles) {
  auto* out = upload(std::vector<float>(6));
  for (int i = 0; const float angle : {1000.0f, -3e5f, 1e7f})
    require(launch(sine_kernel, nullptr, out + 2 * i++, angle));
  return contents(out, 6);
}

}  // namespace questions::device
