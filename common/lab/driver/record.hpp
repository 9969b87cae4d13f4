// Where results come from: this machine, or the one whose results the book keeps.
#pragma once

#include <string>

#include "common/course/judge/machine.hpp"
#include "common/lab/driver/options.hpp"
#include "common/lab/sheet/sheet.hpp"
#include "common/support/outputs.hpp"

namespace lab {

// A sheet with no rows yet, that names the card, the CPU, the versions and the command.
Sheet new_record(const tool::Catalog& catalog, const tool::Machine& machine,
                 const Options& options);

// The same facts, read back as a sentence.
std::string provenance(const Sheet& sheet);

// Says that nothing can be measured here, and returns the folder of recorded results. Throws if
// there is a GPU and it is faulty.
Path fall_back_on_record(const tool::Catalog& catalog, const tool::Machine& machine);

// A CSV file of results, and the page and the plot that are drawn from it.
std::vector<sys::Output> record_files(const Path& csv);

}  // namespace lab
