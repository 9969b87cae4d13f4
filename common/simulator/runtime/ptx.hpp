// What nvcc really makes of each kernel, read from its PTX.
#pragma once

#include <array>
#include <cstddef>

namespace sim {

// The bytes of a kernel's widest access of each kind.
class AccessWidths {
 public:
  constexpr explicit AccessWidths(std::size_t bytes = 4) : bytes_{bytes, bytes, bytes, bytes} {}
  std::size_t& of(bool shared, bool store) { return bytes_[(shared ? 2 : 0) + (store ? 1 : 0)]; }

 private:
  std::array<std::size_t, 4> bytes_;
};

// `mangled_body` names the lambda that the rewriter made of a kernel's body. A kernel that is not
// in the PTX gets the benefit of the doubt.
AccessWidths access_widths(const char* mangled_body);

// The bytes of the __shared__ arrays that this kernel alone uses, so never more than a card counts.
std::size_t static_shared_bytes(const char* mangled_body);

}  // namespace sim
