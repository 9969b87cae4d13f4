// Copying and setting linear memory, pitched memory and device variables.
#include "tests/runtime/questions/setup.hpp"

namespace questions::copies {

// Two layers of two rows of one int. Each side has rows of four ints and layers of two rows.
cudaMemcpy3DParms box_copy(int* target, int* source) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {source, 16, 4, 2};
  copy.dstPtr = {target, 16, 4, 2};
  copy.extent = {4, 2, 2};
  copy.kind = inferred;
  return copy;
}

Answer changed_box_copy(void (*change)(cudaMemcpy3DParms&)) {
  cudaMemcpy3DParms copy = box_copy(on_device(), on_device());
  change(copy);
  return cudaMemcpy3D(&copy);
}

QUESTION(nothing_between_nulls) {
  return {cudaMemcpy(nullptr, nullptr, 0, to_device), cudaMemset(nullptr, 0, 0)};
}

QUESTION(with_null) {
  return {cudaMemcpy(nullptr, pageable(), 4, to_device),
          cudaMemcpy(on_device(), nullptr, 4, to_device),
          cudaMemcpy(nullptr, on_device(), 4, to_host)};
}

QUESTION(invalid_kind) {
  const auto kind = unnamed<cudaMemcpyKind>(7);
  return {cudaMemcpy(on_device(), pageable(), 4, kind),
          cudaMemcpyAsync(on_device(), pageable(), 4, kind),
          cudaMemcpy2D(on_device(), 4, pageable(), 4, 4, 1, kind)};
}

QUESTION(inferred_directions) {
  int* first = on_device();
  int* second = managed();
  return {cudaMemcpy(first, pageable(7), 8, inferred), cudaMemcpy(second, first, 8, inferred),
          contents(second, 3)};
}

QUESTION(host_to_host) {
  int* target = pageable();
  return {cudaMemcpy(target, pageable(7), 8, cudaMemcpyHostToHost), contents(target, 3)};
}

QUESTION(past_the_end) {
  return {cudaMemcpy(on_device(), pageable(), bytes + 1, to_device),
          cudaMemcpy(pageable(), on_device() + 1, bytes, to_host)};
}

QUESTION(past_the_end_async) {
  return cudaMemcpyAsync(on_device(), pageable(), bytes + 1, to_device, new_stream());
}

QUESTION(pageable_source_is_read_at_once) {
  int* target = on_device();
  int* source = pageable(7);
  require(cudaMemcpyAsync(target, source, 4, to_device, busy(new_stream())));
  *source = 9;
  return contents(target);
}

QUESTION(peer_on_one_device) {
  int* target = on_device();
  return {cudaMemcpyPeer(target, 0, on_device(7), 0, 4),
          cudaMemcpyPeerAsync(target + 1, 0, on_device(9), 0, 4), contents(target, 3)};
}

QUESTION(peer_on_missing_device) {
  return cudaMemcpyPeer(on_device(), no_device, on_device(), 0, 4);
}

QUESTION(batch) {
  int* target = on_device();
  void* targets[] = {target, target + 2};
  const void* sources[] = {on_device(7), on_device(9)};
  const size_t sizes[] = {4, 4};
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  size_t first = 0;
  return {cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes, &first, 1, new_stream()),
          contents(target, 3)};
}

QUESTION(rows) {
  int* target = on_device();
  return {cudaMemcpy2D(target, 8, pageable(10), 12, 4, 3, to_device), contents(target, 6)};
}

QUESTION(rows_wider_than_pitch) {
  return {cudaMemcpy2D(on_device(), 4, pageable(), 8, 8, 2, to_device),
          cudaMemcpy2DAsync(on_device(), 8, pageable(), 4, 8, 2, to_device)};
}

QUESTION(one_row_wider_than_pitch) {
  return cudaMemcpy2D(on_device(), 4, pageable(), 4, 8, 1, to_device);
}

QUESTION(no_rows) {
  return {cudaMemcpy2D(nullptr, 8, nullptr, 8, 8, 0, to_device),
          cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 2, to_device)};
}

QUESTION(rows_past_the_end) {
  return {cudaMemcpy2D(on_device(), bytes - 4, pageable(), 4, 4, 2, to_device),
          cudaMemcpy2D(on_device(), bytes, pageable(), 4, 4, 2, to_device)};
}

QUESTION(box_with_offset) {
  int* target = on_device();
  cudaMemcpy3DParms copy = box_copy(target, pageable(100));
  copy.srcPos = {4, 0, 1};
  return {cudaMemcpy3DAsync(&copy), contents(target, 13)};
}

QUESTION(box_of_null) { return cudaMemcpy3D(nullptr); }

QUESTION(box_without_depth) {
  return changed_box_copy([](auto& copy) { copy.extent.depth = 0; });
}

QUESTION(box_without_source) {
  return changed_box_copy([](auto& copy) { copy.srcPtr.ptr = nullptr; });
}

QUESTION(box_wider_than_pitch) {
  return changed_box_copy([](auto& copy) { copy.extent.width = 20; });
}

QUESTION(box_taller_than_layer) {
  return changed_box_copy([](auto& copy) { copy.extent.height = 3; });
}

QUESTION(box_offset_past_the_row) {
  return changed_box_copy([](auto& copy) { copy.dstPos.x = 16; });
}

QUESTION(set_uses_the_low_byte) {
  int* target = on_device();
  return {cudaMemset(target, 0x1201, 2), contents(target, 2)};
}

QUESTION(set_null) { return cudaMemset(nullptr, 0, 4); }

QUESTION(set_past_the_end) {
  return {cudaMemset(on_device(), 0, bytes + 1), cudaMemsetAsync(on_device() + 1, 0, bytes)};
}

QUESTION(set_rows) {
  int* target = on_device(1);
  return {cudaMemset2DAsync(target, 8, 0, 4, 2), contents(target, 5)};
}

QUESTION(set_rows_wider_than_pitch) {
  return {cudaMemset2D(on_device(), 4, 0, 8, 2), cudaMemset2D(on_device(), 4, 0, 8, 1)};
}

QUESTION(set_box) {
  int* target = on_device(1);
  return {cudaMemset3D({target, 8, 2, 2}, 0, {4, 1, 2}), contents(target, 6)};
}

QUESTION(set_box_too_large) {
  return {cudaMemset3D({on_device(), 8, 2, 2}, 0, {12, 2, 2}),
          cudaMemset3DAsync({on_device(), 8, 2, 2}, 0, {4, 3, 2})};
}

QUESTION(symbol_with_offset) {
  int* found = pageable();
  return {cudaMemcpyToSymbol(device_symbol, pageable(9), 4, 8),
          cudaMemcpyFromSymbol(found, device_symbol, 12, 4), contents(found, 3)};
}

QUESTION(symbol_constant_async) {
  int* found = on_device();
  return {cudaMemcpyToSymbolAsync(constant_symbol, on_device(9), 4, 4, within_device),
          cudaMemcpyFromSymbolAsync(found, constant_symbol, 8, 0, inferred), contents(found, 2)};
}

QUESTION(symbol_past_the_end) {
  return {cudaMemcpyToSymbol(device_symbol, pageable(), 20),
          cudaMemcpyFromSymbol(pageable(), device_symbol, 4, 16)};
}

QUESTION(symbol_wrong_direction) {
  return {cudaMemcpyToSymbol(device_symbol, pageable(), 4, 0, to_host),
          cudaMemcpyFromSymbol(pageable(), device_symbol, 4, 0, to_device)};
}

QUESTION(symbol_unknown) {
  return {cudaMemcpyToSymbol(static_cast<const void*>("device_numbers"), pageable(), 4),
          cudaMemcpyFromSymbol(pageable(), static_cast<const void*>(on_device()), 4)};
}

QUESTION(symbol_unknown_and_no_bytes) {
  return cudaMemcpyToSymbol(static_cast<const void*>(pageable()), pageable(), 0);
}

QUESTION(symbol_size_and_address) {
  size_t size = 0;
  void* address = nullptr;
  return {cudaGetSymbolSize(&size, device_symbol), size,
          cudaGetSymbolAddress(&address, device_symbol), contents(static_cast<int*>(address), 4)};
}

QUESTION(symbol_is_a_kernel) {
  return {cudaGetSymbolSize(unused<size_t>(), add_kernel),
          cudaGetSymbolAddress(unused<void*>(), add_kernel)};
}

}  // namespace questions::copies
