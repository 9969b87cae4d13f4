// Numbers as a person reads them.
#pragma once

#include <string>

namespace sys {

// Three significant digits: 0.0123, 12.3, 12,300. Nothing for NaN.
std::string figure(double value);

// Exactly: 512, 8,193, 2^20, 10^8.
std::string count(double value);

// In the unit that suits: 3.49 µs, 1.03 ms, 45.7 s.
std::string duration(double seconds);

}  // namespace sys
