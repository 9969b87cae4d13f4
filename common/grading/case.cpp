#include "common/grading/case.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cstring>

#include "common/grading/backend.hpp"
#include "common/grading/halves.hpp"
#include "common/grading/options.hpp"
#include "common/grading/problem.hpp"
#include "common/grading/profile.hpp"

namespace grading {
namespace {

// The cost of the reference values that are worked out, where not all of them are.
constexpr double cost_of_comparing = 1 << 19;
constexpr double most_cost_to_diagnose = 1 << 26;
constexpr std::size_t fewest_compared = 256;
constexpr std::size_t random_runs = 32;

}  // namespace

Case::Case(const Problem& problem, const Shape& shape, Mode mode)
    : problem_(problem), shape_(shape), mode_(mode), sample_("{}", problem.describe(shape)) {}

std::size_t Case::operator[](std::string_view name) const {
  const auto parameter = std::ranges::find(problem_.parameters, name, &Parameter::name);
  if (parameter == problem_.parameters.end())
    give_up(fmt::format("the problem has no parameter {}", name));
  return shape_.sides[parameter - problem_.parameters.begin()];
}

Case::Array& Case::array(const std::string& name, Buffer::Shape shape, Place place) {
  const auto unaligned = std::ranges::find(problem_.unaligned, name);
  if (unaligned != problem_.unaligned.end())
    shape.offset = shape_.offset(unaligned - problem_.unaligned.begin());
  if (const auto old = arrays_.find(name);
      old != arrays_.end() && old->second.shape.count != shape.count)
    arrays_.erase(old);
  const auto [entry, is_new] = arrays_.try_emplace(name, place, shape);
  Array& own = entry->second;
  if (!is_new) return own;
  if (is_timed() && fitting(own.bytes(), 1) < own.bytes()) throw NoRoom();
  if (own.is_on_host()) {
    own.start = trial().add_on_host(name, shape.count, shape.element_size,
                                    place == Place::pinned ? Memory::pinned : Memory::pageable);
  } else if (is_sample()) {
    own.start = sample_.add(name, shape.count, shape.element_size, shape.offset);
    if (place == Place::output) Sample::spoil(own.start, own.bytes(), shape.garbage);
  } else {
    using Role = Buffer::Role;
    own.buffer = &trial().add(name,
                              place == Place::input    ? Role::input
                              : place == Place::output ? Role::output
                                                       : Role::in_out,
                              shape);
    own.start = own.buffer->data();
  }
  return own;
}

void Case::fill(Array& array, std::size_t first, std::span<const std::byte> values) {
  if (array.buffer != nullptr)
    return array.buffer->upload(first * array.shape.element_size, values);
  if (array.bytes() == 0) return;
  if (!array.is_on_host()) return backend::fill_periodically(array.start, array.bytes(), values);
  // A sample that is sure to be cut short leaves the memory as zeros, which cost nothing.
  has_values_ = !backend::is_sample() || array.bytes() <= options().most_work / 4;
  for (std::size_t at = 0; has_values_ && at < array.bytes(); at += values.size()) {
    std::memcpy(static_cast<std::byte*>(array.start) + at, values.data(),
                std::min(values.size(), array.bytes() - at));
  }
}

void* Case::scratch(std::size_t bytes) {
  if (scratch_ == nullptr) scratch_ = trial().scratch(bytes);
  return scratch_;
}

void Case::race(const std::string& name, const std::function<void()>& rival, double share) {
  if (is_timed() || mode_ == Mode::profiled) rivals_.push_back({name, rival, share});
}

void Case::race_bandwidth(double share) {
  using Bytes = workbook::DeviceBuffer<std::byte>;
  const std::size_t half = static_cast<std::size_t>(least_work().bytes) / 512 * 256;
  const auto copy = [half, stream = trial().stream(), both = std::shared_ptr<Bytes>()]() mutable {
    if (both == nullptr) both = std::make_shared<Bytes>(2 * half);
    CUDA_CHECK(
        cudaMemcpyAsync(both->data() + half, both->data(), half, cudaMemcpyDeviceToDevice, stream));
  };
  race("a copy", copy, share);
}

profile::Minimum Case::least_work() const {
  profile::Minimum usual;
  for (const auto& [name, own] : arrays_) {
    const bool goes_both_ways = own.place != Place::input && own.place != Place::output;
    usual.bytes += static_cast<double>(own.bytes() * (goes_both_ways ? 2 : 1));
  }
  return least_.value_or(usual);
}

Workload Case::workload() const {
  return rate_.value_or(Workload{1e-9 * least_work().bytes, "GB/s"});
}

std::vector<profile::Bar> Case::bars() const {
  std::vector<profile::Bar> all;
  if (!timed_case) return all;
  for (const Rival& rival : rivals_) {
    const auto known = problem_.rival_speeds.find(rival.name);
    const double speed = known != problem_.rival_speeds.end() && *timed_case < known->second.size()
                             ? known->second[*timed_case]
                             : 0;
    all.push_back({rival.name, rival.share, speed > 0 ? workload().amount / speed : 0});
  }
  return all;
}

void Case::run_call(const std::function<void()>& run) {
  for (const auto& [name, own] : arrays_) {
    if (own.shape.count > INT32_MAX)
      suspect(
          {topic::past_32_bits, fmt::format("the last indices of {} do not fit in an int", name)});
  }
  backend::start_blocks(shape_.order);
  if (mode_ != Mode::profiled) return run();
  profile_case(least_work(), run, bars());
  throw Profiled();
}

void Case::call(const Call& function) {
  run_call([&] { trial().run(function); });
}

void Case::call_blocking(const std::function<void()>& function) {
  const auto keep_results = [&] {
    for (auto& [name, own] : arrays_) {
      const auto* start = static_cast<const std::byte*>(own.start);
      if (own.is_on_host() && is_whole()) own.on_return.assign(start, start + own.bytes());
    }
  };
  // On a GPU, the largest samples have no room for a second copy, and the clock would count it.
  const bool keeps = backend::is_simulator || mode_ == Mode::whole;
  run_call([&] { trial().run_blocking(function, keeps ? keep_results : std::function<void()>()); });
}

void Case::read(const std::string& name, std::size_t first, std::size_t count, void* target) const {
  const Array& own = arrays_.at(name);
  const std::size_t size = own.shape.element_size;
  const auto* start =
      own.on_return.empty() ? static_cast<const std::byte*>(own.start) : own.on_return.data();
  if (count == 0) return;
  if (own.is_on_host()) {
    std::memcpy(target, start + first * size, count * size);
  } else if (own.buffer != nullptr && count == own.shape.count) {
    own.buffer->download(target);
  } else {
    backend::peek(target, start + first * size, count * size);
  }
}

void Case::expect_read(const void* array) const {
  if (is_sample()) sample_.expect_all_read(array);
}

void Case::expect_written(const void* array) const {
  const auto is_this = [&](const auto& entry) {
    return entry.second.start == array && !entry.second.is_on_host();
  };
  if (is_sample() && std::ranges::any_of(arrays_, is_this)) sample_.expect_all_written(array);
}

// Each is a first index and a count, in rising order.
std::vector<std::pair<std::size_t, std::size_t>> Case::runs_to_compare(const std::string& name,
                                                                       std::size_t size) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  const Array& own = arrays_.at(name);
  const double share =
      (is_timed() ? 16 : 1) * cost_of_comparing / std::max(problem_.cost(shape_), 1.0);
  const auto count =
      std::max(fewest_compared, static_cast<std::size_t>(share * static_cast<double>(size)));
  if (!is_whole()) {
    if (own.is_on_host()) return {};
    for (const std::size_t byte : backend::final_bytes(own.start))
      runs.emplace_back(byte / own.shape.element_size, 1);
  } else if (mode_ == Mode::whole || count >= size) {
    return {{0, size}};
  } else {
    // Most mistakes with large sizes show at the end.
    const std::size_t each = count / 4 / random_runs;
    runs = {{0, count / 4}, {size - count / 2, count / 2}};
    while (runs.size() < random_runs) runs.emplace_back(random().below(size - each), each);
  }
  std::ranges::sort(runs);
  return runs;
}

template <typename T>
void Case::expect_values(const Output<T>& out, const Reference& reference,
                         const std::type_identity_t<Diagnosis<T>>& diagnosis) {
  const auto is_right = [&](std::size_t i, T actual) {
    const Expected right = reference(i);
    return within(static_cast<double>(actual), right.value, right.tolerance);
  };
  const auto fail_at = [&](std::size_t i, T value) {
    if (!is_whole() || (mode_ != Mode::whole && problem_.cost(shape_) > most_cost_to_diagnose))
      expect_none(compare_element(out.name, i, value, static_cast<T>(reference(i).value), -1));
    // An element that is near enough stands for its own right value.
    const std::vector<T> actual = download(out);
    std::vector<T> right = actual;
    std::size_t wrong = i;
    for (std::size_t k = 0; k < actual.size(); ++k) {
      if (is_right(k, actual[k])) continue;
      right[k] = static_cast<T>(reference(k).value);
      wrong = std::min(wrong, k);
    }
    const Finding plain =
        compare(out.name, actual, right)
            .value_or(
                Finding{topic::precision, fmt::format("{}[{}] is {}, but should be {}", out.name, i,
                                                      value, reference(i).value)});
    fail(diagnosis ? diagnosis(plain, actual, wrong) : plain);
  };
  for (const auto& [first, count] : runs_to_compare(out.name, out.size)) {
    std::vector<T> actual(count);
    read(out.name, first, count, actual.data());
    for (std::size_t k = 0; k < count; ++k) {
      if (!is_right(first + k, actual[k])) fail_at(first + k, actual[k]);
    }
  }
  SUCCEED();
}

Activity Case::check() {
  rivals_.clear();
  problem_.check(*this);
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  bool has_inputs = false;
  for (const auto& [name, own] : arrays_) {
    has_inputs = has_inputs || own.place != Place::output;
    std::size_t& most = own.place == Place::output ? outputs : inputs;
    if (!own.is_on_host()) most = std::max(most, own.bytes() / 4);
  }
  if (!is_sample()) trial().expect_work_in_kernels(words_.value_or(has_inputs ? inputs : outputs));
  return trial().activity();
}

void Case::reshape(const Shape& shape) {
  shape_ = shape;
  scratch_ = nullptr;
  for (auto& [name, own] : arrays_) own.values = nullptr;
}

void Case::check_speed() {
  check();
  if (rivals_.empty())
    give_up("the problem is timed, but its check names no rival to compare with");
  const auto timed_call = [&] {
    check();
    return trial().seconds();
  };
  expect_speed(timed_call, std::vector(rivals_), workload());
}

#define INSTANTIATE(T) \
  template void Case::expect_values(const Output<T>&, const Reference&, const Diagnosis<T>&);
INSTANTIATE(__half)
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(int)
INSTANTIATE(std::uint32_t)
INSTANTIATE(unsigned long long)
#undef INSTANTIATE

}  // namespace grading
