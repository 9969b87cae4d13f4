#include "common/grading/sample.hpp"

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/speed.hpp"

namespace grading {

void* Sample::add(const std::string& name, std::size_t count, std::size_t element_size,
                  std::size_t offset) {
  const std::size_t lead = 256 + offset * element_size;
  const std::size_t bytes = lead + count * element_size;
  // Half is left for the answer's own needs, and for other graders.
  if (!backend::is_simulator && fitting(bytes, 1) < bytes) throw NoRoom();
  Array& array =
      arrays_.emplace_back(name, count, element_size, workbook::DeviceBuffer<std::byte>(bytes));
  array.start = array.memory.data() + lead;
  backend::describe(array.start, count, element_size, name);
  backend::follow(array.start);
  return array.start;
}

void Sample::spoil(void* start, std::size_t bytes, unsigned char garbage) {
  constexpr std::size_t most_simulated_bytes = 1 << 20;
  if (!backend::is_simulator) {
    CUDA_CHECK(cudaMemset(start, garbage, bytes));
    CUDA_CHECK(cudaDeviceSynchronize());
  } else if (bytes <= most_simulated_bytes) {
    backend::mark_as_garbage(start, garbage);
  }
}

const Sample::Array& Sample::array_at(const void* start) const {
  return *std::ranges::find(arrays_, start, &Array::start);
}

void Sample::expect_reach(const void* start, const Topic& topic, const char* verb) const {
  const Array& array = array_at(start);
  const std::optional<std::size_t> byte = backend::untouched_byte(start);
  // A graph is launched twice, which would count twice.
  if (!byte || options().as_graph) return;
  fail({topic, fmt::format("{}[{}] is never {}{}", array.name, *byte / array.element_size, verb,
                           is_whole() ? "" : ": the blocks stop too soon, or there are too few")});
}

std::vector<std::size_t> Sample::final_elements(const void* start) {
  constexpr std::size_t each = 64;  // at either end, and at random
  const Array& array = array_at(start);
  std::vector<std::size_t> elements;
  if (is_whole()) {
    for (std::size_t i = 0; i < std::min(each, array.count); ++i)
      elements.insert(elements.end(), {i, array.count - 1 - i, trial.random().below(array.count)});
  } else {
    for (const std::size_t byte : backend::final_bytes(start))
      elements.push_back(byte / array.element_size);
  }
  std::ranges::sort(elements);
  return elements;
}

}  // namespace grading
