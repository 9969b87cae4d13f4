// Keeps track of what the program has created and not yet destroyed.
#pragma once

#include <string>

namespace sim {

// `what` reads like "an event".
void acquire(const void* handle, std::string what);

// Returns false if the handle is not alive.
bool relinquish(const void* handle);

bool is_alive(const void* handle);

// Reports that a reset of the device would destroy something from an earlier period.
void check_reset();

// Refuses the present call unless the handle is alive.
void require_alive(const void* handle, const char* noun);

}  // namespace sim
