#include "tests/runtime/questions/hopper/bits.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace questions {

std::uint64_t Format::encode(double value) const {
  if (is_integer()) return static_cast<std::int64_t>(value);
  if (value == 0) return 0;
  const int exponent = std::max(std::ilogb(value), 1 - bias());
  // The leading bit of a normal number carries into the exponent's field.
  return (value < 0 ? sign() : 0) + (std::uint64_t(exponent + bias() - 1) << fraction_bits) +
         static_cast<std::uint64_t>(std::ldexp(std::abs(value), fraction_bits - exponent));
}

std::uint64_t Format::random(Random& source, int least, int most) const {
  const std::uint64_t bits = source();
  if (is_integer()) return bits;
  const int lowest = std::clamp(least + bias(), 0, 2 * bias());
  const int highest = std::clamp(most + bias(), 0, 2 * bias());
  const std::uint64_t exponent = lowest + source() % (highest - lowest + 1);
  return (bits & (sign() | ((std::uint64_t{1} << fraction_bits) - 1))) | exponent << fraction_bits;
}

Elements Format::edges() const {
  const std::uint64_t normal = std::uint64_t{1} << (is_integer() ? 4 * bytes : fraction_bits);
  const std::uint64_t infinity = sign() - normal;
  Elements all{0, 1, normal - 1, normal, encode(3), infinity - 1, infinity};
  for (int i = 0; i < 7; ++i) all.push_back(all[i] | sign());
  all.push_back(infinity + 1);
  all.push_back(sign() | (sign() - 1));
  return all;
}

Format format_of(const std::string& name) {
  for (const Format& format :
       {Format{"e4m3", 1, 3}, Format{"e5m2", 1, 2}, Format{"f16", 2, 10}, Format{"bf16", 2, 7},
        Format{"tf32", 4, 23}, Format{"f32", 4, 23}, Format{"f64", 8, 52}}) {
    if (name == format.name) return format;
  }
  return {"integer", std::stoi(name.substr(1)) / 8};
}

Bytes packed(const Elements& elements, int width) {
  Bytes data(elements.size() * width);
  for (size_t i = 0; i < elements.size(); ++i) std::memcpy(&data[i * width], &elements[i], width);
  return data;
}

Elements unpacked(const Bytes& data, int width) {
  Elements elements(data.size() / width);
  for (size_t i = 0; i < elements.size(); ++i) std::memcpy(&elements[i], &data[i * width], width);
  return elements;
}

Bytes random_bytes(size_t count, unsigned seed) {
  Elements words(count / sizeof(std::uint64_t));
  std::ranges::generate(words, Random(seed));
  return packed(words, sizeof(std::uint64_t));
}

std::pair<Bytes, Bytes> pairs_of(const Format& format) {
  Elements olds;
  Elements operands;
  for (const std::uint64_t old : format.edges()) {
    for (const std::uint64_t operand : format.edges()) {
      olds.push_back(old);
      operands.push_back(operand);
    }
  }
  Random source(format.bytes);
  for (int i = 0; i < 256; ++i) {
    const int least = i % 4 == 0 ? -format.bias() : -4;
    olds.push_back(format.random(source, least, least + 4));
    operands.push_back(format.random(source, least, least + 4));
  }
  return {packed(olds, format.bytes), packed(operands, format.bytes)};
}

Bytes download(const std::uint8_t* buffer, size_t count) {
  Bytes data(count);
  require(cudaGetLastError());
  require(cudaMemcpy(data.data(), buffer, count, to_host));
  return data;
}

void dump(const std::string& name, const Bytes& data) {
  const char* folder = std::getenv("QUESTIONS_DUMP");
  if (folder == nullptr) return;
  std::ofstream(std::string(folder) + "/" + present_question() + "." + name, std::ios::binary)
      .write(reinterpret_cast<const char*>(data.data()), std::ssize(data));
}

std::uint64_t checksum(const std::string& name, const Bytes& data) {
  std::uint32_t hash = 0x811c9dc5;  // FNV-1a
  for (const std::uint8_t byte : data) hash = (hash ^ byte) * 0x01000193;
  dump(name, data);
  return hash;
}

void answer_checksum(const std::string& name, const Bytes& data) {
  answer_bits(name, {checksum(name, data)});
}

void answer_bits(const std::string& name, const Elements& elements) {
  std::ostringstream text;
  for (const std::uint64_t bits : elements)
    text << (text.tellp() > 0 ? " " : "") << std::hex << bits;
  answer_part(name, text.str().c_str());
}

}  // namespace questions
