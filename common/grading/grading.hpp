// Everything that an exercise's tests use.
//
// Most are generated from a Problem. The tags of one that is written by hand say how it is run:
//   [answers]    on the simulator, on the GPU and under compute-sanitizer
//   [large]      with [answers]: not under compute-sanitizer, and dropped if too slow to simulate
//   [gpu]        with [answers]: on the GPU only
//   [search]     with [answers]: it calls search(), and comes after the rest
//   [graph]      with [answers]: each call is captured in a graph, which is then launched twice
//   [technique]  on the simulator, with every access counted
//   [speed]      on the GPU, alone
//   [.ordinary]  only in a class, on a wrong answer, for part marks
//   [.run]       only by `workbook run`
//   [.profile]   only for an estimate of speed: it calls profile_case()
#pragma once

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include "common/grading/compare.hpp"
#include "common/grading/options.hpp"
#include "common/grading/probes.hpp"
#include "common/grading/problem.hpp"
#include "common/grading/profile.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sample.hpp"
#include "common/grading/search.hpp"
#include "common/grading/speed.hpp"
#include "common/grading/technique.hpp"
#include "common/grading/trial.hpp"
#include "common/grading/values.hpp"
