#include "common/profiler/calls.hpp"

#include "common/simulator/include/config.hpp"

namespace profile {
namespace {

void mark(const OperationRecord& operation) {
  static const std::string folder = sim::Config::from_environment().profile.folder;
  if (!folder.empty()) append_operation(folder, operation);
}

}  // namespace

void begin_call(const std::string& description, const Minimum& minimum,
                const std::vector<Bar>& bars) {
  mark({.kind = OperationRecord::Kind::call_begins,
        .name = description,
        .bytes = minimum.bytes,
        .operations = minimum.operations,
        .bars = bars});
}

void end_call() { mark({.kind = OperationRecord::Kind::call_ends}); }

}  // namespace profile
