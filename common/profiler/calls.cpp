#include "common/profiler/calls.hpp"

#include <cstdlib>

#include "common/simulator/include/profile_records.hpp"

namespace profile {
namespace {

void mark(const OperationRecord& operation) {
  if (const char* folder = std::getenv("WORKBOOK_PROFILE")) append_operation(folder, operation);
}

}  // namespace

void begin_call(const std::string& description, const Minimum& minimum) {
  mark({.kind = OperationRecord::Kind::call_begins,
        .name = description,
        .bytes = minimum.bytes,
        .operations = minimum.operations});
}

void end_call() { mark({.kind = OperationRecord::Kind::call_ends}); }

}  // namespace profile
