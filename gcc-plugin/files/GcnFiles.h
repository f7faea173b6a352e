// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Joins newlib's system calls, and so libgfortran, to the device archive.
#pragma once

#include "gcc-plugin/Options.h"

#include <set>
#include <string>

namespace warpstack::gcc::gcn {

/// What goes before the name of each of libgfortran's I/O statements.
constexpr char StatementPrefix[] = "__warpstack";

/// Whether one is an I/O statement, or an intrinsic that works on files.
bool doesFortranIo(const std::set<std::string> &callees);

/// A program with no Fortran I/O keeps newlib's, and links no file code.
std::string writeSystemCalls(const Options &options, bool usesFortranFiles);

} // namespace warpstack::gcc::gcn
