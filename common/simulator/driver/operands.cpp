#include "common/simulator/driver/operands.hpp"

#include <fmt/format.h>

namespace sim {
namespace {

// Each side's rows are in the order of their addresses, so the two lists are merged.
bool overlaps(const Copy& copy) {
  const Box& box = copy.box;
  const std::size_t rows = box.height * box.depth;
  for (std::size_t read = 0, written = 0; read < rows && written < rows;) {
    const Address from = start_of_row(copy.source, box, read);
    const Address to = start_of_row(copy.target, box, written);
    if (std::max(from, to) - std::min(from, to) < box.width) return true;
    ++(from < to ? read : written);
  }
  return false;
}

}  // namespace

bool is_pageable(Device& device, const Pitched& side) {
  return device.region_at(side.start) == nullptr;
}

bool is_managed(Device& device, const Pitched& side) {
  return !is_pageable(device, side) && device.region_at(side.start)->space == Space::managed;
}

bool is_on_device(Device& device, const Pitched& side) {
  return !is_pageable(device, side) && !device.region_at(side.start)->is_on_host();
}

void check_range(Device& device, const Pitched& side, const Box& box, bool for_device,
                 const char* role) {
  const auto refuse = [](std::string reason, Code code) {
    throw ApiError{cudaErrorInvalidValue, std::move(reason), code};
  };
  if (const Region* variable = device.registry.variable_copied_at(address_of(side.start))) {
    refuse(fmt::format("it is given the address of {} as host code sees it", variable->name),
           Code::symbol_address);
  }
  if (device.resources.is_alive(ObjectKind::array, side.start)) {
    refuse(fmt::format("its {} is a cudaArray, which is not a pointer to memory. Use "
                       "cudaMemcpy2DToArray to copy to an array, and cudaMemcpy2DFromArray to copy "
                       "from one",
                       role),
           Code::failed_call);
  }
  if (box.height * box.depth > 1 && box.width > side.row_pitch) {
    throw ApiError{cudaErrorInvalidPitchValue, "a row is wider than the pitch"};
  }
  const Region* region = device.region_at(side.start);
  if (region == nullptr) {
    if (!for_device && side.start != nullptr) return;
    return refuse(
        fmt::format("its {} is {}", role, side.start == nullptr ? "null" : "a host pointer"),
        Code::host_pointer);
  }
  if (region->freed) {
    throw ApiError{.error = cudaErrorInvalidValue,
                   .reason = fmt::format("its {} has been freed", role),
                   .code = Code::use_after_free,
                   .others = {region->disposal}};
  }
  if (region->is_from_kernel)
    refuse(fmt::format("its {} comes from malloc in a kernel, and only kernels can use that", role),
           Code::failed_call);
  const std::size_t bytes =
      (box.depth - 1) * side.slice_pitch + (box.height - 1) * side.row_pitch + box.width;
  refuse_negative_size(box.width, cudaErrorInvalidValue);
  if (!region->holds(address_of(side.start), bytes)) {
    throw ApiError{
        .error = cudaErrorInvalidValue,
        .reason = fmt::format("{} go past the end of {}, which has {}", counted(bytes, "byte"),
                              region->name, counted(region->size, "byte")),
        .code = Code::byte_count,
        .others = {region->origin}};
  }
}

void check_copy(Device& device, const Copy& copy) {
  refuse_if(static_cast<unsigned>(copy.kind) > cudaMemcpyDefault, "its cudaMemcpyKind is not valid",
            cudaErrorInvalidMemcpyDirection);
  const bool to_device =
      copy.kind == cudaMemcpyHostToDevice || copy.kind == cudaMemcpyDeviceToDevice;
  const bool from_device =
      copy.kind == cudaMemcpyDeviceToHost || copy.kind == cudaMemcpyDeviceToDevice;
  check_range(device, copy.target, copy.box, to_device, "target");
  check_range(device, copy.source, copy.box, from_device, "source");
  if (copy.kind != cudaMemcpyDefault && ((is_on_device(device, copy.target) && !to_device) ||
                                         (is_on_device(device, copy.source) && !from_device))) {
    device.report({Severity::hazard, Code::copy_direction,
                   "a copy's cudaMemcpyKind says host where the pointer is a device pointer",
                   host_trace()});
  }
  // A copy of memory to itself writes each byte's own value, so its order does not matter.
  if (copy.source != copy.target && overlaps(copy)) {
    device.report({Severity::hazard, Code::overlapping_copy,
                   fmt::format("the source and the target of {} overlap", copy.function),
                   host_trace()});
  }
  if (is_on_device(device, copy.target) != is_on_device(device, copy.source)) {
    const Trace origin = host_trace();
    device.tell<&Observer::on_copy_request>(
        CopyRequest{is_on_device(device, copy.target), copy.box.bytes(), &origin});
  }
}

Address start_of_row(const Pitched& side, const Box& box, std::size_t row) {
  return address_of(side.start) + row / box.height * side.slice_pitch +
         row % box.height * side.row_pitch;
}

}  // namespace sim
