#include "tests/ch09/product.hpp"

#include <algorithm>
#include <cmath>

#include "common/grading/backend.hpp"
#include "tests/ch09/diagnosis.hpp"
#include "tests/ch09/topics.hpp"

using namespace grading;

namespace ch09 {
namespace {

// An answer may build for such a card, by leaving out its kernel's body.
void skip_card_without_tensor_cores() {
  if (backend::is_simulator) return;
  int device = 0;
  int major = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  if (major < 7) give_up("this card has no tensor cores");
}

// Small enough that every sum is exact in a float. Up to 60, a product is too long for a half, and
// yet 16 of them cannot make it infinite.
std::vector<float> whole_numbers(Random& random, std::size_t count, std::size_t terms) {
  const double room = std::sqrt(0x1p22 / static_cast<double>(terms));
  const auto largest = static_cast<std::uint32_t>(std::clamp(room, 1.0, 60.0));
  std::vector<float> values(count);
  for (float& value : values) {
    const std::uint64_t bits = random.next();
    const auto size =
        static_cast<float>(largest - static_cast<std::uint32_t>(bits >> 32) % ((largest + 1) / 2));
    value = bits % 2 == 0 ? size : -size;
  }
  return values;
}

// Most are positive, so that a sum is far outside the tolerance of 0.
std::vector<float> fractions(Random& random, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = __half2float(__double2half(0.5 + random.signed_unit()));
  return values;
}

std::vector<__half> as_halves(const std::vector<float>& values) {
  return {values.begin(), values.end()};
}

}  // namespace

Product::Product(Job description, Data data)
    : job(std::move(description)),
      trial("{}{}", job.description, data == Data::fractions ? " (fractions)" : ""),
      output(trial.output<float>(job.output.name, job.sides.rows * job.sides.columns,
                                 job.output.offset)),
      is_exact_(data == Data::whole) {
  skip_card_without_tensor_cores();
  for (const auto& [name, offset] : job.inputs) {
    const std::size_t count = job.length(host.size());
    host.push_back(is_exact_ ? whole_numbers(trial.random(), count, job.sides.terms)
                             : fractions(trial.random(), count));
    inputs.push_back(trial.input(name, as_halves(host.back()), offset));
  }
}

Activity Product::check() {
  trial.run([&](cudaStream_t stream) { job.call(inputs.front(), inputs.back(), output, stream); });
  const Reference reference{
      job.sides, {host.front(), job.left_steps}, {host.back(), job.right_steps}, is_exact_};
  const std::vector<float> actual = output.download();
  std::optional<Finding> finding;
  if (const std::optional<Entry> wrong = reference.first_wrong(actual, trial.random()))
    finding = diagnose(job.output.name, actual, reference, *wrong);
  expect_none(finding);
  trial.expect_work_in_kernels(job.length(0));
  return trial.activity();
}

void Product::expect_speed(const std::vector<Rival>& rivals, double products) {
  const auto timed_call = [&] {
    // A change of sign moves the sums, and keeps them exact.
    const std::size_t i = trial.random().below(host[0].size());
    inputs[0].set(i, __float2half(host[0][i] = -host[0][i]));
    check();
    return trial.seconds();
  };
  grading::expect_speed(timed_call, rivals, {2e-9 * products, "GFLOP/s"});
}

void sample(const Job& job) {
  skip_card_without_tensor_cores();
  Sample sampled("{}", job.description);
  const std::size_t terms = job.sides.terms;
  std::vector<Periodic<float>> signs;
  std::vector<const __half*> inputs;
  for (const auto& [name, offset] : job.inputs) {
    signs.push_back({signs_for_sample<float>(sampled.trial.random(), terms)});
    inputs.push_back(
        sampled.input(name, job.length(inputs.size()), as_halves(signs.back().period), offset));
  }
  auto* output =
      sampled.output<float>(job.output.name, job.sides.rows * job.sides.columns, job.output.offset);
  sampled.trial.run(
      [&](cudaStream_t stream) { job.call(inputs.front(), inputs.back(), output, stream); });
  for (const __half* input : inputs) sampled.expect_all_read(input);
  sampled.expect_all_written(output);

  // Both factors repeat with one period, and so do their products.
  const std::size_t period = signs[0].period.size();
  const auto entry = [&](std::size_t index) {
    const std::size_t left = index / job.sides.columns * job.left_steps.line;
    const std::size_t right = index % job.sides.columns * job.right_steps.line;
    double sum = 0;
    for (std::size_t t = 0; t < std::min(period, terms); ++t) {
      const std::size_t repeats = (terms - t - 1) / period + 1;
      sum += signs.front()[left + t * job.left_steps.term] *
             signs.back()[right + t * job.right_steps.term] * static_cast<double>(repeats);
    }
    return static_cast<float>(sum);
  };
  const bool is_exact = !backend::is_simulator || terms <= 1 << 24;
  sampled.expect_values(output, entry, is_exact ? 0 : tolerance * static_cast<double>(terms));
}

void profile_job(const Job& job, double products) {
  std::size_t bytes = job.sides.rows * job.sides.columns * sizeof(float);
  for (std::size_t i = 0; i < job.inputs.size(); ++i) bytes += job.length(i) * sizeof(__half);
  // At best, the tensor cores do 16 multiply-adds in the time of an ordinary one.
  profile_case({.bytes = static_cast<double>(bytes), .operations = products / 16},
               [&] { sample(job); });
}

void expect_tensor_cores(const Activity& activity, double products) {
  expect_technique(static_cast<double>(activity.tensor_products) >= 0.75 * products,
                   {no_tensor_cores,
                    fmt::format("the tensor cores work out {} products, of the {} that are needed",
                                activity.tensor_products, products),
                    main_launch(activity).where});
}

}  // namespace ch09
