// These only call cuBLAS, so they are plain C++, and the simulator runs them as they are.
#include "tests/ch13/rivals.cu"  // NOLINT(bugprone-suspicious-include)
