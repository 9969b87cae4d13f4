// How many bytes must a layer move before it uses the card's whole bandwidth?
#include "chapters/ch11/contract.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/halves.hpp"

namespace ch11 {
namespace {

using namespace lab;

// The sizes of the largest array, in elements of 4 bytes.
std::vector<std::size_t> words() {
  return sizes(1 << 10, fitting(1 << 26, 3 * sizeof(float)), 4);
}

void record_rate(const std::string& series, std::size_t bytes,
                 const Task& task) {
  const Timing timing = time(task);
  record(series, bytes, 1e-9 * static_cast<double>(bytes) / timing.median,
         timing.spread);
}

// With a gain of 1 and a bias of 0, a row ends with a mean square of 1.
void layer_norm() {
  constexpr int columns = 1024;
  const DeviceBuffer<float> gain(columns);
  const DeviceBuffer<float> bias(columns);
  fill_random(gain.data(), columns, 1, 1);
  fill_random(bias.data(), columns, 0, 0);
  for (const std::size_t n : words()) {
    const DeviceBuffer<float> in(n);
    const DeviceBuffer<float> out(n);
    fill_random(in.data(), n, 2, 9);
    const auto run = [&] {
      workbook::layer_norm(in.data(), gain.data(), bias.data(), out.data(),
                           static_cast<int>(n / columns), columns, stream());
    };
    const auto verify = [&] {
      double squares = 0;
      for (const float x : to_host(out.data() + n - columns, columns))
        squares += x * x;
      expect(std::abs(squares / columns - 1) < 0.01, "the last row's variance");
    };
    record_rate("layer_norm", 2 * in.bytes(),
                {run, [&] { poison(out.data(), n); }, verify});
  }
}

void int4_matvec() {
  constexpr std::size_t columns = 4096;
  constexpr std::size_t groups = columns / workbook::int4_group;
  const DeviceBuffer<__half> x = random_halves(columns, 1);
  for (const std::size_t n : words()) {
    const std::size_t rows = 8 * n / columns;
    const DeviceBuffer<__half> bits = random_halves(2 * n, 100);
    const auto* weights = reinterpret_cast<const std::uint32_t*>(bits.data());
    const DeviceBuffer<__half> scales = random_halves(rows * groups, 1);
    const DeviceBuffer<float> y(rows);
    const auto run = [&] {
      workbook::int4_matvec(weights, scales.data(), x.data(), y.data(),
                            static_cast<int>(rows), columns, stream());
    };
    const auto verify = [&] {
      const auto row = to_host(weights + n - columns / 8, columns / 8);
      const auto scale = as_floats(scales.data() + (rows - 1) * groups, groups);
      double error = to_host(y.data(), rows).back();
      for (std::size_t j = 0;
           const float value : as_floats(x.data(), columns)) {
        const double nibble = row[j / 8] >> j % 8 * 4 & 15;
        error -= (nibble - 8) * scale[j++ / workbook::int4_group] * value;
      }
      expect(std::abs(error) < 1, "the last element of y");
    };
    record_rate("int4_matvec", bits.bytes() + scales.bytes(),
                {run, [&] { poison(y.data(), rows); }, verify});
  }
}

void decode(const std::string& series, int heads) {
  constexpr int width = 64;
  const DeviceBuffer<__half> q = random_halves(heads * std::size_t{width}, 3);
  const DeviceBuffer<__half> out(q.size());
  const DeviceBuffer<std::byte> scratch(workbook::decode_scratch_bytes(heads));
  for (const std::size_t n : words()) {
    const auto length = static_cast<int>(n / q.size());
    if (length == 0) continue;
    const DeviceBuffer<__half> keys = random_halves(n, 3);
    const DeviceBuffer<__half> values = random_halves(n, 1);
    const auto run = [&] {
      workbook::decode_attention(q.data(), keys.data(), values.data(),
                                 out.data(), heads, length, length, width,
                                 scratch.data(), stream());
    };
    const auto verify = [&] {
      expect_attention(q.data(), keys.data(), values.data(), out.data(), length,
                       width);
    };
    record_rate(series, 2 * keys.bytes(),
                {run, [&] { poison(out.data(), out.size()); }, verify});
  }
}

void decode_attention() {
  decode("decode_attention, 1 head", 1);
  decode("decode_attention, 32 heads", 32);
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* name :
       {"layer_norm", "int4_matvec", "decode_attention, 1 head"}) {
    const Series rates = results[name];
    sentences.push_back(
        say("{}: {} GB/s on {} bytes, and {} GB/s on {} bytes.",
            {name, figure(rates.first().value), count(rates.first().x),
             figure(rates.last().value), count(rates.last().x)}));
  }
  return sentences;
}

const Lab experiment({.number = 1,
                      .name = "bandwidth",
                      .title = "The bandwidth that each layer reaches",
                      .x = {"bytes", Scale::log2},
                      .value = {"GB/s", Scale::log10},
                      .parts = {{"layer_norm", layer_norm},
                                {"int4_matvec", int4_matvec},
                                {"decode_attention", decode_attention}},
                      .finding = finding});

}  // namespace
}  // namespace ch11
