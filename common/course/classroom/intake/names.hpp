// What a file's name says about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/support/process.hpp"

namespace classes {

using sys::Command;
using sys::Path;
using sys::operator+;

bool is_source(const Path& name);
bool is_archive(const Path& name);
bool is_gradescope_metadata(const Path& name);

// What operating systems, editors and git leave in a folder.
bool is_litter(const Path& name);

// A stem without the "-1" or " (2)" that Canvas or a browser gives a second copy.
std::string without_copy_number(const std::string& stem);

// The name in lower case, and without a copy number: My_Kernel-1.CU is my_kernel.cu.
std::string plain_name(const Path& name);

// Valid UTF-8 with no control characters.
std::string shown(const std::string& text);

// Sixteen hexadecimal digits that change when the text does.
std::string digest(std::string_view text);

// Whether `path` is `folder` or lies inside it, going by the names alone.
bool is_within(const Path& path, const Path& folder);

// What a folder holds, in order of name.
std::vector<Path> children(const Path& folder);

}  // namespace classes
