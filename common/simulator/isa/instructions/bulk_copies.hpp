// cp.async.bulk and cp.reduce.async.bulk, with and without a tensor map.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

void decode_bulk_copy(Decoder& decoder);

}  // namespace sim
