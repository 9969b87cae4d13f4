// A case of any size, for search(). Its inputs repeat a short pattern, so it costs nothing to make.
// The simulator runs as much of the call as it can afford, and a GPU runs all of it.
#pragma once

#include <algorithm>

#include "common/grading/compare.hpp"
#include "common/grading/sampling.hpp"
#include "common/grading/trial.hpp"

namespace grading {

// Thrown where a GPU has too little free memory for the arrays.
struct NoRoom {};

class Sample {
 public:
  // The description is as for a Trial.
  template <typename... Values>
  explicit Sample(fmt::format_string<Values...> description, Values&&... values)
      : trial(description, std::forward<Values>(values)...) {}

  // Element i is period[i % period.size()]. A prime length shows an index that has wrapped.
  template <typename T>
  T* input(const std::string& name, std::size_t count, const std::vector<T>& period,
           std::size_t offset = 0) {
    void* start = add(name, count, sizeof(T), offset);
    if (count > 0)
      backend::fill_periodically(start, count * sizeof(T), std::as_bytes(std::span(period)));
    return static_cast<T*>(start);
  }

  template <typename T>
  T* output(const std::string& name, std::size_t count, std::size_t offset = 0) {
    void* start = add(name, count, sizeof(T), offset);
    spoil(start, count * sizeof(T), garbage_byte<T>);
    return static_cast<T*>(start);
  }

  // Of the latest call.
  static bool is_whole() { return backend::is_whole(); }

  // These fail if some element is out of the call's reach.
  void expect_all_read(const void* array) const {
    expect_reach(array, topic::part_counted, "read");
  }
  void expect_all_written(const void* array) const {
    expect_reach(array, topic::tail_unwritten, "written");
  }

  // Checks some of the elements whose values are final, if there are any.
  template <typename T, typename Expected>
  void expect_values(const T* array, Expected expected, double tolerance = 0) {
    for (const std::size_t i : final_elements(array)) {
      std::vector<T> value(1);
      backend::peek(value.data(), array + i, sizeof(T));
      expect_none(compare_element<T>(array_at(array).name, i, value[0], expected(i), tolerance));
    }
  }

  Trial trial;

 private:
  friend class Case;

  struct Array {
    std::string name;
    std::size_t count;
    std::size_t element_size;
    workbook::DeviceBuffer<std::byte> memory;
    void* start = nullptr;
  };

  void* add(const std::string& name, std::size_t count, std::size_t element_size,
            std::size_t offset);
  static void spoil(void* start, std::size_t bytes, unsigned char garbage);
  const Array& array_at(const void* start) const;
  void expect_reach(const void* array, const Topic& topic, const char* verb) const;
  std::vector<std::size_t> final_elements(const void* array);

  std::deque<Array> arrays_;
};

}  // namespace grading
