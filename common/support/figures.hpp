// Numbers as a person reads them.
#pragma once

#include <string>

namespace sys {

// Three significant digits: 0.0123, 12.3, 12,300. Nothing for NaN.
std::string figure(double value);

// Exactly: 512, 8,193, 2^20, 10^8.
std::string count(double value);

// In words where it is large, and with no zeros after the point: 4, 3.25, 8,450, 1.2 million.
std::string amount(double value);

// 512 bytes, 12.3 MB.
std::string bytes(double count);

// In the unit that suits: 3.49 µs, 1.03 ms, 45.7 s.
std::string duration(double seconds);

}  // namespace sys
