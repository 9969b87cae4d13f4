#include "tests/ch02/addition.hpp"

#include "tests/ch02/rivals.hpp"

using namespace grading;

namespace ch02 {
namespace {

template <typename T>
struct Addition : Problem<T> {
  static constexpr std::array inputs{"a", "b"};

  Add<T> add;
  std::string launch;

  std::string describe(const Shape& shape) const {
    return fmt::format("n = {}{}{}", shape.sides[0], std::is_same_v<T, double> ? " doubles" : "",
                       launch);
  }
  void call(const auto& in, T* out, const Shape& shape, cudaStream_t stream) const {
    add(in[0], in[1], out, shape.sides[0], stream);
  }
  static T element(const auto& in, const Shape&, std::size_t i) { return in[0][i] + in[1][i]; }
  static std::string evidence(const auto& in, const Shape&, std::size_t i) {
    return fmt::format("a[{0}] is {1}, and b[{0}] is {2}", i, in[0][i], in[1][i]);
  }
};

}  // namespace

template <typename T>
Activity check_add(const Add<T>& add, std::size_t n, const std::string& launch, Offsets offsets) {
  return check_problem(Addition<T>{{}, add, launch}, {{n}, {offsets.a, offsets.b, offsets.out}});
}

template <typename T>
Search search_of(const Add<T>& add, const std::string& launch) {
  return search_for(Addition<T>{{}, add, launch},
                    {.sides = {{1, 1 << 30}},
                     .misalignments = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 2, 2}},
                     .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}});
}

void profile_add(const Add<float>& add, std::size_t n, const std::string& launch) {
  profile_problem(Addition<float>{{}, add, launch}, {{n}});
}

template <typename T>
void check_speed(const Add<T>& add, const std::string& launch, Bar bar) {
  const std::size_t n = fitting(timed_bytes / sizeof(T), 3 * sizeof(T));
  Instance sum(Addition<T>{{}, add, launch}, {{n}});
  const auto by_library = [&] {
    library_add(sum.in[0], sum.in[1], sum.out, n, sum.trial.stream());
  };
  std::vector<Rival> libraries;
  if (bar == Bar::cpu_and_library) libraries.push_back({"NVIDIA's library", by_library, 0.5});
  expect_speed(sum, libraries);
}

template Activity check_add(const Add<float>&, std::size_t, const std::string&, Offsets);
template Activity check_add(const Add<double>&, std::size_t, const std::string&, Offsets);
template Search search_of(const Add<float>&, const std::string&);
template Search search_of(const Add<double>&, const std::string&);
template void check_speed(const Add<float>&, const std::string&, Bar);
template void check_speed(const Add<double>&, const std::string&, Bar);

}  // namespace ch02
