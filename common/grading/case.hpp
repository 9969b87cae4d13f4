// One case of a Problem, as its `check` function sees it.
//
// The same function serves every mode. In a sample the inputs repeat a short period and only some
// outputs are compared. When timed it runs many times on the same arrays, with one input changed.
#pragma once

#include <map>
#include <memory>

#include "common/grading/sample.hpp"
#include "common/grading/search.hpp"
#include "common/grading/speed.hpp"
#include "common/profiler/calls.hpp"

namespace grading {

struct Problem;

// These two stand wherever the array's pointer would.
template <typename T>
struct Output {
  std::string name;
  T* pointer = nullptr;
  std::size_t size = 0;

  operator T*() const { return pointer; }
};

// `Value` is the type in which the test works, such as float for an array of halves.
template <typename T, typename Value = T>
struct Input : Output<T> {
  std::span<const Value> period = {};  // all the values, except in a sample

  Value operator[](std::size_t i) const {
    return period[i < period.size() ? i : i % period.size()];
  }

  // Calls `visit(value, times)` for the elements from `first` on, once for all that are a period
  // apart.
  void visit(std::size_t first, std::size_t count, const auto& visit) const {
    for (std::size_t i = 0; i < std::min(count, period.size()); ++i)
      visit((*this)[first + i], count <= period.size() ? 1 : (count - i - 1) / period.size() + 1);
  }
};

// The right value of an element, and how far from it an answer may be.
struct Expected {
  Expected(double right, double most_error = 0) : value(right), tolerance(most_error) {}

  double value;
  double tolerance;
};

using Reference = std::function<Expected(std::size_t index)>;

// Improves the finding of a plain comparison, given all of the output and its first wrong index.
template <typename T>
using Diagnosis =
    std::function<Finding(const Finding&, const std::vector<T>& actual, std::size_t wrong)>;

class Case {
 public:
  enum class Mode { whole, sample, timed, profiled };

  Case(const Problem& problem, const Shape& shape, Mode mode);

  // A parameter's value.
  std::size_t operator[](std::string_view name) const;
  int integer(std::string_view name) const { return static_cast<int>((*this)[name]); }

  const Shape& shape() const { return shape_; }
  Trial& trial() { return sample_.trial; }
  Sample& sample() { return sample_; }
  Random& random() { return trial().random(); }
  bool is_timed() const { return mode_ == Mode::timed; }
  bool is_sample() const { return mode_ == Mode::sample || mode_ == Mode::profiled; }
  // False after a call that the simulator has cut short.
  bool is_whole() const { return has_values_ && Sample::is_whole(); }

  // The arrays. Their values follow the case's pattern.
  template <typename T, typename Value = T>
  Input<T, Value> input(const std::string& name, std::size_t count,
                        const Values<Value>& values = {}) {
    return filled<T>(name, count, values, Place::input);
  }
  template <typename T, typename Value = T>
  Input<T, Value> in_out(const std::string& name, std::size_t count,
                         const Values<Value>& values = {}) {
    return filled<T>(name, count, values, Place::in_out);
  }
  template <typename T>
  Input<T> on_host(const std::string& name, std::size_t count, Memory memory,
                   const Values<T>& values = {}) {
    return filled<T>(name, count, values,
                     memory == Memory::pinned ? Place::pinned : Place::pageable);
  }
  template <typename T>
  Output<T> output(const std::string& name, std::size_t count) {
    return {
        name,
        static_cast<T*>(array(name, {count, sizeof(T), 0, garbage_byte<T>}, Place::output).start),
        count};
  }
  void* scratch(std::size_t bytes);

  // These come before the call, if the defaults are wrong. A profile compares with the least work,
  // which is by default to move each array once, and speeds are given in GB/s of that.
  void needs(const profile::Minimum& least) { least_ = least; }
  void rate(double amount, const std::string& unit) { rate_ = {amount, unit}; }
  // Kernels, and not the CPU, must do the work on so many words. By default the largest input's.
  void works_on(std::size_t words) { words_ = words; }
  // The answer must reach that share of the rival's speed. The rival is run after `check` has
  // returned, so it must capture by value.
  void race(const std::string& name, const std::function<void()>& rival, double share = 1);
  // Races one CPU core that works out `element(i)` for each index below `count`.
  void race_reference(std::size_t count, const auto& element) {
    race("one CPU core", [=] {
      for (std::size_t i = 0; i < count; ++i) keep(std::array{element(i)}.data());
    });
  }

  // Races a copy within the device.
  template <typename T>
  void race_copy(const Output<T>& target, const Output<T>& source, double share) {
    race(
        "a copy",
        [=, stream = trial().stream()] {
          CUDA_CHECK(cudaMemcpyAsync(target, source, source.size * sizeof(T),
                                     cudaMemcpyDeviceToDevice, stream));
        },
        share);
  }

  // For an answer that mostly reads: races a copy that moves as many bytes as the least work does.
  void race_bandwidth(double share);

  void call(const Call& function);
  // For a function that takes no stream. Host arrays are compared as they are when it returns.
  void call_blocking(const std::function<void()>& function);

  // Compares the output with the reference. In a sample, it also fails if part is never written.
  template <typename T>
  void expect(const Output<T>& out, const Reference& reference,
              const std::type_identity_t<Diagnosis<T>>& diagnosis = {}) {
    expect_written(out);
    expect_values(out, reference, diagnosis);
  }
  template <typename T>
  void expect_values(const Output<T>& out, const Reference& reference,
                     const std::type_identity_t<Diagnosis<T>>& diagnosis = {});

  // In a sample, these fail if some element is out of the call's reach.
  void expect_read(const void* array) const;
  void expect_written(const void* array) const;

  template <typename T>
  std::vector<T> download(const Output<T>& out) const {
    std::vector<T> values(out.size);
    read(out.name, 0, values.size(), values.data());
    return values;
  }

  // For the code that generates tests.
  Activity check();
  void check_speed();
  // For a further check(), in which each array that keeps its size also keeps its address.
  void reshape(const Shape& shape);
  struct Profiled {};                     // thrown once the call has been recorded
  std::optional<std::size_t> timed_case;  // its number, if a profile is of one of those

 private:
  enum class Place { input, in_out, output, pageable, pinned };

  struct Array {
    Place place;
    Buffer::Shape shape;
    void* start = nullptr;
    Buffer* buffer = nullptr;  // unless it is a sample's, or on the host
    std::shared_ptr<void> values = {};
    std::vector<std::byte> on_return = {};  // of one on the host

    std::size_t bytes() const { return shape.count * shape.element_size; }
    bool is_on_host() const { return place == Place::pageable || place == Place::pinned; }
  };

  template <typename T, typename Value>
  Input<T, Value> filled(const std::string& name, std::size_t count, const Values<Value>& values,
                         Place place) {
    Array& own = array(name, {count, sizeof(T), 0, garbage_byte<T>}, place);
    const bool is_new = own.values == nullptr;
    if (is_new) {
      own.values = std::make_shared<std::vector<Value>>(generate(
          values, shape_.pattern, random(), is_sample() ? period_length : count, primes_used_));
      if (shape_.pattern == Pattern::primes) primes_used_ += count;
    }
    auto& period = *static_cast<std::vector<Value>*>(own.values.get());
    std::span<Value> part(period);
    if (!is_new && count > 0) {
      // A result that was kept from an earlier call is then wrong. Exact sums stay exact.
      Value& changed = period[random().below(count) / 64 * 64];
      changed = static_cast<Value>(std::is_signed_v<Value> ? -changed : changed + 1);
      if (place == Place::input) part = {&changed, 1};
    }
    if constexpr (!std::is_same_v<T, Value>) {
      for (Value& value : part) value = static_cast<Value>(static_cast<T>(value));
    }
    const std::vector<T> elements(part.begin(), part.end());
    fill(own, part.data() - period.data(), std::as_bytes(std::span(elements)));
    return {{name, static_cast<T*>(own.start), count}, period};
  }

  Array& array(const std::string& name, Buffer::Shape shape, Place place);
  void fill(Array& array, std::size_t first, std::span<const std::byte> values);
  void read(const std::string& name, std::size_t first, std::size_t count, void* target) const;
  std::vector<std::pair<std::size_t, std::size_t>> runs_to_compare(const std::string& name,
                                                                   std::size_t size);
  void run_call(const std::function<void()>& run);
  profile::Minimum least_work() const;
  Workload workload() const;
  std::vector<profile::Bar> bars() const;

  static constexpr std::size_t period_length = 1021;  // a prime shows an index that has wrapped

  const Problem& problem_;
  Shape shape_;
  Mode mode_;
  Sample sample_;
  std::map<std::string, Array> arrays_;
  void* scratch_ = nullptr;
  std::size_t primes_used_ = 0;
  bool has_values_ = true;
  std::optional<profile::Minimum> least_;
  std::optional<Workload> rate_;
  std::optional<std::size_t> words_;
  std::vector<Rival> rivals_;
};

}  // namespace grading
