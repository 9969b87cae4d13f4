// Stream-ordered memory and its pools, and advice about managed memory.
#include "tests/runtime/questions/setup.hpp"

namespace questions::pools {

cudaMemPool_t default_pool() { return result_of(cudaDeviceGetDefaultMemPool, 0); }

cudaMemPoolProps pool_on(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  return properties;
}

cudaMemPool_t new_pool() {
  const cudaMemPoolProps properties = pool_on(0);
  return result_of(cudaMemPoolCreate, &properties);
}

Answer pool_attribute(cudaMemPoolAttr which) {
  std::uint64_t value = 0;
  return {cudaMemPoolGetAttribute(default_pool(), which, &value), value};
}

Answer range_attribute(cudaMemRangeAttribute which, const int* buffer) {
  int value = -9;
  return {cudaMemRangeGetAttribute(&value, sizeof value, which, buffer, bytes), value};
}

QUESTION(allocate_use_and_free) {
  cudaStream_t stream = new_stream();
  int* counter = stream_ordered(stream);
  return {cudaMemsetAsync(counter, 0, bytes, stream), add(counter, 3, stream), contents(counter),
          cudaFreeAsync(counter, stream)};
}

QUESTION(allocate_nothing) {
  void* pointer = pageable();
  return {cudaMallocAsync(&pointer, 0, nullptr), pointer == nullptr};
}

QUESTION(allocate_too_much) { return cudaMallocAsync(unused<void*>(), too_much, nullptr); }

QUESTION(free_async_of_null) { return cudaFreeAsync(nullptr, nullptr); }

QUESTION(free_async_of_malloc) { return cudaFreeAsync(on_device(), nullptr); }

QUESTION(free_async_of_other_kinds) {
  return {cudaFreeAsync(pageable(), nullptr), cudaFreeAsync(pinned(), nullptr),
          cudaFreeAsync(managed(), nullptr)};
}

QUESTION(free_async_of_the_middle) { return cudaFreeAsync(stream_ordered() + 1, nullptr); }

QUESTION(pool_of_missing_device) {
  return {cudaDeviceGetDefaultMemPool(unused<cudaMemPool_t>(), no_device),
          cudaDeviceGetMemPool(unused<cudaMemPool_t>(), no_device)};
}

QUESTION(current_pool) {
  cudaMemPool_t pool = new_pool();
  return {cudaDeviceSetMemPool(0, pool), result_of(cudaDeviceGetMemPool, 0) == pool,
          cudaMemPoolDestroy(pool), result_of(cudaDeviceGetMemPool, 0) == default_pool()};
}

QUESTION(create_on_missing_device) {
  const cudaMemPoolProps properties = pool_on(no_device);
  return cudaMemPoolCreate(unused<cudaMemPool_t>(), &properties);
}

QUESTION(destroy_the_default_pool) { return cudaMemPoolDestroy(default_pool()); }

QUESTION(destroy_pool_in_use) {
  cudaMemPool_t pool = new_pool();
  void* pointer = nullptr;
  return {cudaMallocFromPoolAsync(&pointer, bytes, pool, nullptr), cudaMemPoolDestroy(pool),
          cudaFreeAsync(pointer, nullptr)};
}

QUESTION(allocate_from_null_pool) {
  return cudaMallocFromPoolAsync(unused<void*>(), bytes, nullptr, nullptr);
}

QUESTION(release_threshold_is_kept) {
  std::uint64_t threshold = 4096;
  return {pool_attribute(cudaMemPoolAttrReleaseThreshold),
          cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrReleaseThreshold, &threshold),
          pool_attribute(cudaMemPoolAttrReleaseThreshold)};
}

QUESTION(used_memory_is_counted) {
  int* buffer = stream_ordered();
  return {pool_attribute(cudaMemPoolAttrUsedMemCurrent), cudaFreeAsync(buffer, nullptr),
          cudaDeviceSynchronize(), pool_attribute(cudaMemPoolAttrUsedMemCurrent),
          pool_attribute(cudaMemPoolAttrUsedMemHigh)};
}

QUESTION(set_read_only_attributes) {
  std::uint64_t value = 1;
  return {cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrUsedMemCurrent, &value),
          cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrUsedMemHigh, &value)};
}

QUESTION(trim) { return {cudaMemPoolTrimTo(default_pool(), 0), cudaMemPoolTrimTo(nullptr, 0)}; }

QUESTION(access_of_own_device) {
  cudaMemLocation card = the_card;
  const cudaMemAccessDesc none{card, cudaMemAccessFlagsProtNone};
  return {result_of(cudaMemPoolGetAccess, default_pool(), &card),
          cudaMemPoolSetAccess(default_pool(), &none, 1)};
}

QUESTION(managed_nothing) {
  void* pointer = pageable();
  return {cudaMallocManaged(&pointer, 0), pointer == nullptr};
}

QUESTION(managed_flags) {
  return {cudaMallocManaged(unused<void*>(), 4, cudaMemAttachHost),
          cudaMallocManaged(unused<void*>(), 4, cudaMemAttachSingle),
          cudaMallocManaged(unused<void*>(), 4, 0)};
}

QUESTION(prefetch_keeps_contents) {
  int* buffer = managed(7);
  return {cudaMemPrefetchAsync(buffer, bytes, the_card, 0),
          cudaMemPrefetchAsync(buffer, bytes, the_host, 0), contents(buffer, 2)};
}

QUESTION(prefetch_device_memory) { return cudaMemPrefetchAsync(on_device(), bytes, the_card, 0); }

QUESTION(prefetch_to_missing_device) {
  return cudaMemPrefetchAsync(managed(), bytes, {cudaMemLocationTypeDevice, no_device}, 0);
}

QUESTION(prefetch_to_invalid_location) {
  return cudaMemPrefetchAsync(managed(), bytes, {cudaMemLocationTypeInvalid, 0}, 0);
}

QUESTION(prefetch_nothing) { return cudaMemPrefetchAsync(managed(), 0, the_card, 0); }

QUESTION(prefetch_with_flags) { return cudaMemPrefetchAsync(managed(), bytes, the_card, 1); }

QUESTION(prefetch_is_remembered) {
  int* buffer = managed();
  return {range_attribute(cudaMemRangeAttributeLastPrefetchLocation, buffer),
          cudaMemPrefetchAsync(buffer, bytes, the_card, 0), cudaDeviceSynchronize(),
          range_attribute(cudaMemRangeAttributeLastPrefetchLocation, buffer)};
}

QUESTION(advice_is_remembered) {
  int* buffer = managed();
  return {cudaMemAdvise(buffer, bytes, cudaMemAdviseSetReadMostly, the_card),
          range_attribute(cudaMemRangeAttributeReadMostly, buffer),
          cudaMemAdvise(buffer, bytes, cudaMemAdviseSetPreferredLocation, the_host),
          range_attribute(cudaMemRangeAttributePreferredLocation, buffer)};
}

QUESTION(advise_device_memory) {
  return cudaMemAdvise(on_device(), bytes, cudaMemAdviseSetReadMostly, the_card);
}

QUESTION(advise_missing_device) {
  return cudaMemAdvise(managed(), bytes, cudaMemAdviseSetAccessedBy,
                       {cudaMemLocationTypeDevice, no_device});
}

QUESTION(advice_unknown) {
  return cudaMemAdvise(managed(), bytes, unnamed<cudaMemoryAdvise>(0), the_card);
}

QUESTION(range_attribute_of_device_memory) {
  return range_attribute(cudaMemRangeAttributeReadMostly, on_device());
}

QUESTION(attach_whole_and_part) {
  return {cudaStreamAttachMemAsync(new_stream(), managed(), 0),
          cudaStreamAttachMemAsync(new_stream(), managed(), 4)};
}

QUESTION(attach_device_memory) { return cudaStreamAttachMemAsync(new_stream(), on_device(), 0); }

QUESTION(attach_to_the_default_stream) {
  return {cudaStreamAttachMemAsync(nullptr, managed(), 0, cudaMemAttachSingle),
          cudaStreamAttachMemAsync(nullptr, managed(), 0, cudaMemAttachGlobal)};
}

QUESTION(attach_with_invalid_flags) {
  return cudaStreamAttachMemAsync(new_stream(), managed(), 0, bad_flags);
}

}  // namespace questions::pools
