// What a file's name says about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/support/process.hpp"

namespace classes {

using sys::Command;
using sys::is_within;
using sys::Path;
using sys::operator+;

bool is_source(const Path& name);
bool may_hold_code(const Path& name);  // a source, or what a student may have saved one as
bool is_text_entry(const Path& name);  // typed into Canvas or Moodle
bool is_archive(const Path& name);
bool is_gradescope_metadata(const Path& name);

// What operating systems, editors and git leave in a folder.
bool is_litter(const Path& name);

// A stem without the "-1", "-UUID" or " (2)" that Canvas or a browser gives a second copy.
std::string without_copy_number(const std::string& stem);

// The name in lower case, and without a copy number: My_Kernel-1.CU is my_kernel.cu.
std::string plain_name(const Path& name);

// Valid UTF-8 with no control characters.
std::string shown(const std::string& text);

// Sixteen hexadecimal digits that change when the text does.
std::string digest(std::string_view text);

// What a folder holds, in order of name.
std::vector<Path> children(const Path& folder);

}  // namespace classes
