// gdb cannot see into PTX, so it is shown a mirror: for each device function, a native one that has
// the same lines and variables, and does nothing but follow a simulated thread from line to line.
// The generated source includes this file.
#pragma once

namespace sim {

struct Mirror {
  using Function = void (*)();

  const char* symbol;  // in the PTX; null in the entry that ends the table
  Function function;
  const char* shown;  // '1' for each of the function's locations that it has a line for
};

// Waits for the thread to come to another line. If that is in a function that it has called,
// returns that one's mirror. Otherwise fills in the variables, and sets `location`: to -1 after a
// return.
Mirror::Function follow_thread(void* const* variables, int& location);

// For a mirror that has just been called: fills in the function's arguments.
void fill_variables(void* const* variables);

// Where a variable in shared or global memory is, by its number in the present function.
void* address_of_variable(int number);

}  // namespace sim

// Defined only in a program that is built for the debugger.
[[gnu::weak]] extern const sim::Mirror simulator_mirrors[];
