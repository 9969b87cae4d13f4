// Copies, fills and the libraries' work: makes the work that does them, and waits where a card
// would.
#include <fmt/format.h>

#include <cstring>

#include "common/simulator/driver/operands.hpp"
#include "common/simulator/engine/memory/periodic_contents.hpp"

namespace sim {
namespace {

constexpr double bytes_per_microsecond = 10'000;
constexpr std::size_t bytes_per_work = 32;

// Tells the observers, and returns where the bytes really are: nowhere, if they have been freed.
std::byte* touch(Device& device, const Operation* operation, Address start, std::size_t bytes,
                 bool writes) {
  const Region* region = device.context.memory.find(start);
  if (region == nullptr) return static_cast<std::byte*>(as_pointer(start));
  if (operation != nullptr)
    device.tell<&Observer::on_transfer>(Transfer{operation, region, start, bytes, writes});
  return region->freed ? nullptr : region->bytes + region->position(start);
}

bool afford(Device& device, const Box& box) { return device.afford(box.bytes() / bytes_per_work); }

double run_copy(Device& device, const Copy& copy, const Operation* operation) {
  const Box& box = copy.box;
  const bool is_made = afford(device, box);
  for (std::size_t row = 0; row < box.height * box.depth; ++row) {
    const std::byte* from =
        touch(device, operation, start_of_row(copy.source, box, row), box.width, false);
    std::byte* to = touch(device, operation, start_of_row(copy.target, box, row), box.width, true);
    if (from == nullptr || to == nullptr) break;
    if (!is_made) continue;
    const Region* source = device.region_at(copy.source.start);
    if (source != nullptr && source->contents)
      source->contents->provide(start_of_row(copy.source, box, row), box.width);
    device.context.memory.host->copy(to, from, box.width);
  }
  return static_cast<double>(box.bytes()) / bytes_per_microsecond;
}

double run_fill(Device& device, const Fill& fill, const Operation& operation) {
  const Box& box = fill.box;
  const bool is_made = afford(device, box);
  for (std::size_t row = 0; row < box.height * box.depth; ++row) {
    const Address start = start_of_row(fill.target, box, row);
    std::byte* to = touch(device, &operation, start, box.width, true);
    if (to == nullptr) break;
    if (!is_made) continue;
    const Region* region = device.region_at(fill.target.start);
    // Registered memory may be another process's.
    std::vector<std::byte> staged(region->is_registered ? box.width : 0);
    std::byte* filled = region->is_registered ? staged.data() : to;
    if (fill.value_bytes == 1) std::memset(filled, static_cast<int>(fill.value), box.width);
    for (std::size_t at = 0; fill.value_bytes > 1 && at < box.width; at += fill.value_bytes)
      std::memcpy(filled + at, &fill.value, fill.value_bytes);
    if (region->is_registered) device.context.memory.host->copy(to, filled, box.width);
    // Garbage that is written again is still garbage.
    if (fill.value_bytes == 1 && std::cmp_equal(region->garbage_byte, fill.value & 0xff))
      device.tell<&Observer::on_garbage>(Garbage{region, start, box.width});
  }
  return 0;
}

// `staged` keeps the source alive, where it is a snapshot.
Work unchecked_work(Device& device, const Copy& copy,
                    const std::shared_ptr<std::vector<std::byte>>& staged = {}) {
  return {operation_of(copy.function, copy.target.start, Operation::Kind::copy),
          [&device, copy, staged](const Operation& operation) {
            return run_copy(device, copy, &operation);
          },
          cudaGraphNodeTypeMemcpy};
}

Pitched packed(const std::vector<std::byte>& bytes, const Box& box) {
  return {bytes.data(), box.width, box.width * box.height};
}

// A copy from pageable memory returns once its source is staged, perhaps before it has landed.
void stage(Device& device, Copy copy, cudaStream_t stream, bool is_synchronous) {
  if (is_synchronous) device.queue.finish(device.end_of(stream));
  if (!afford(device, copy.box)) return void(device.enqueue(stream, unchecked_work(device, copy)));
  const auto staged = std::make_shared<std::vector<std::byte>>(copy.box.bytes());
  run_copy(device, {copy.function, packed(*staged, copy.box), copy.source, copy.box}, nullptr);
  copy.source = packed(*staged, copy.box);
  device.enqueue(stream, unchecked_work(device, copy, staged));
}

// With no operation, this checks the range, and tells nobody.
std::byte* touch_for_library(Device& device, const Operation* operation, const Pitched& memory,
                             Box box, bool writes) {
  if (box.bytes() == 0) return nullptr;
  if (box.width == memory.row_pitch) box = {box.bytes()};
  if (operation == nullptr) check_range(device, memory, box, true, "operand");
  for (std::size_t row = 0; row < box.height && operation != nullptr; ++row) {
    if (touch(device, operation, start_of_row(memory, box, row), box.width, writes) == nullptr)
      throw KernelStopped{cudaErrorIllegalAddress};
  }
  return touch(device, nullptr, address_of(memory.start), box.width, writes);
}

}  // namespace

Work copy_work(Device& device, const Copy& copy) {
  refuse_if(copy.box.bytes() == 0, "the node copies no bytes");
  check_copy(device, copy);
  return unchecked_work(device, copy);
}

Work fill_work(Device& device, const Fill& fill) {
  refuse_if(fill.box.bytes() == 0, "the node sets no bytes");
  check_range(device, fill.target, fill.box, true, "target");
  return {operation_of(fill.function, fill.target.start),
          [&device, fill](const Operation& operation) { return run_fill(device, fill, operation); },
          cudaGraphNodeTypeMemset};
}

void enqueue_copy(Device& device, const Copy& copy, cudaStream_t stream, bool is_synchronous) {
  check_copy(device, copy);
  const auto is_for_card = [&](const Pitched& side) {
    return is_on_device(device, side) || is_managed(device, side);
  };
  if (is_pageable(device, copy.source) &&
      (is_synchronous ? is_on_device(device, copy.target) : is_for_card(copy.target)))
    return stage(device, copy, stream, is_synchronous);
  const VectorClock done = device.enqueue(stream, unchecked_work(device, copy));
  const bool is_within_host = !is_for_card(copy.source) && !is_for_card(copy.target);
  const bool is_within_device =
      is_on_device(device, copy.target) && is_on_device(device, copy.source);
  if (is_synchronous ? !is_within_device : is_within_host || is_pageable(device, copy.target))
    device.queue.finish(done);
}

void enqueue_fill(Device& device, const Fill& fill, cudaStream_t stream, bool is_synchronous) {
  const VectorClock done = device.enqueue(stream, fill_work(device, fill));
  if (is_synchronous && device.region_at(fill.target.start)->is_on_host())
    device.queue.finish(done);
}

Work random_work(Device& device, RandomNumbers numbers) {
  const auto staged = std::make_shared<std::vector<std::byte>>(std::move(numbers.values));
  const Copy copy{numbers.function, {numbers.target}, {staged->data()}, {numbers.bytes}};
  check_range(device, copy.target, copy.box, true, "target");
  Work work = staged->empty() ? fill_work(device, {copy.function, copy.target, copy.box})
                              : unchecked_work(device, copy, staged);
  work.operation.kind = Operation::Kind::random_numbers;
  work.type = cudaGraphNodeTypeKernel;
  work.run = [&device, staged, numbers = std::move(numbers), has_run = std::make_shared<bool>(),
              write = std::move(work.run)](const Operation& operation) {
    if (!device.resources.is_alive(numbers.generator)) {
      device.report({Severity::hazard, Code::use_after_free,
                     fmt::format("{} runs after its generator is destroyed", operation.name),
                     operation.origin});
    } else if (std::exchange(*has_run, true) && numbers.generate_more && !staged->empty()) {
      numbers.generate_more(staged->data());
    }
    return write(operation);
  };
  return work;
}

Work library_work(Device& device, const LibraryCall& call) {
  const auto pass = [&device, call](const Operation* operation) {
    call.body(std::bind_front(touch_for_library, std::ref(device), operation),
              operation != nullptr);
    return 0.0;
  };
  pass(nullptr);
  return {operation_of(call.function), [pass](const Operation& own) { return pass(&own); },
          cudaGraphNodeTypeKernel};
}

}  // namespace sim
