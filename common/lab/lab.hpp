// All that a chapter's experiments and bench rows are made of.
#pragma once

#include "common/lab/measure/arrays.hpp"
#include "common/lab/measure/bench.hpp"
#include "common/lab/measure/experiment.hpp"
#include "common/lab/measure/limits.hpp"
#include "common/lab/measure/settings.hpp"
#include "common/lab/measure/timing.hpp"
