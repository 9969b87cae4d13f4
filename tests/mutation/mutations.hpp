// Small changes to one line of a right answer, of the kinds that people make by mistake.
#pragma once

#include <string>
#include <vector>

namespace mutation {

struct Mutation {
  std::size_t line;  // counts from 0
  std::string before;
  std::string after;
};

// Every change that a rule makes at every place where it fits. Comments are left alone.
std::vector<Mutation> mutations_of(const std::vector<std::string>& lines);

}  // namespace mutation
