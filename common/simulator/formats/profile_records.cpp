#include "common/simulator/include/profile_records.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace profile {

using Json = nlohmann::json;

void to_json(Json& json, const Counts& counts) { json = std::bit_cast<CountsAsArray>(counts); }
void from_json(const Json& json, Counts& counts) {
  counts = std::bit_cast<Counts>(json.get<CountsAsArray>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, is_shared, width, offsets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Line, trace, counts, request, ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockRun, count, work, cycles, trips)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Footprint, start, end, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferUse::Traffic, line, bytes, reads, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferUse, footprint, fetched, traffic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chain, kind, length, parallel, lanes, hop_cycles, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Track, name, picture, working, waiting, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockTimeline, tracks, cycles_shown, cycles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, lines, buffers, runs, chain, timeline,
                                   working_blocks, busiest_address_cycles, blocks_run, blocks_sized,
                                   queue_length, uncertainty, has_loaded_loops, has_skipped_loops,
                                   is_cut_short)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bar, rival, share, rival_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OperationRecord, kind, name, id, stream, after, waited_for,
                                   is_in_graph, bytes, operations, is_pageable, footprints, bars,
                                   symbol, ptx_file, is_relocatable, measurement_file, grid, block,
                                   dynamic_shared_bytes, is_left_out, seconds)

namespace {

constexpr const char* operations_file = "operations.jsonl";

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

Counts Measurement::total() const {
  Counts sum;
  for (const Line& line : lines) sum.add(line.counts);
  return sum;
}

void append_operation(const sys::Path& folder, const OperationRecord& operation) {
  std::ofstream(folder / operations_file, std::ios::app) << text_of(operation);
}

std::vector<OperationRecord> read_operations(const sys::Path& folder) {
  std::vector<OperationRecord> operations;
  std::ifstream file(folder / operations_file);
  for (std::string line; std::getline(file, line);) operations.push_back(Json::parse(line));
  return operations;
}

void write_measurement(const sys::Path& file, const Measurement& measurement) {
  sys::write_file(file, text_of(measurement));
}

Measurement read_measurement(const sys::Path& file) { return Json::parse(sys::read_file(file)); }

}  // namespace profile
