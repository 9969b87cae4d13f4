// Reads variables, and the data that they and sections start with.
#pragma once

#include "common/simulator/ptx/lexer.hpp"

namespace sim::ptx {

// For a directive such as ".shared".
std::optional<StateSpace> state_space_named(std::string_view directive);

// Reads from just after the state space, to just before the semicolon or comma.
Variable read_variable(Lexer& lexer, StateSpace space);

// Reads from the opening brace to the closing one.
Data read_section(Lexer& lexer);

}  // namespace sim::ptx
