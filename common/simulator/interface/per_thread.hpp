// With --default-stream per-thread, a program calls functions such as cudaMemcpy_ptds. CMake
// generates each as a call of this, which gives the null stream another meaning for the while.
#pragma once

namespace sim {

inline constinit thread_local bool has_own_default_stream = false;

// None of those functions takes a floating-point number, or more than this many words.
#define SIM_WORDS(type)                                                                           \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, \
      type m, type n
#define SIM_PER_THREAD(function, per_thread)   \
  extern "C" int function(SIM_WORDS(long));    \
  extern "C" int per_thread(SIM_WORDS(long)) { \
    sim::has_own_default_stream = true;        \
    const int status = function(SIM_WORDS());  \
    sim::has_own_default_stream = false;       \
    return status;                             \
  }

}  // namespace sim
