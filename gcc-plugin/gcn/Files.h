// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Joins newlib's system calls, and so libgfortran, to the device archive.
#pragma once

#include "gcc-plugin/core/Options.h"

#include <set>
#include <string>
#include <string_view>

namespace warpstack::gcc::gcn {

/// runtime-stubs/device/gcc/amdgcn/Fortran.cpp has each of these.
constexpr std::string_view FortranStatements[] = {
    "_gfortran_st_backspace", "_gfortran_st_close",
    "_gfortran_st_endfile",   "_gfortran_st_flush",
    "_gfortran_st_inquire",   "_gfortran_st_open",
    "_gfortran_st_read",      "_gfortran_st_read_done",
    "_gfortran_st_rewind",    "_gfortran_st_set_nml_var",
    "_gfortran_st_write",     "_gfortran_st_write_done"};
/// What goes before their names there.
constexpr char StatementPrefix[] = "__warpstack";

/// Whether one is an I/O statement, or an intrinsic that works on files.
bool doesFortranIo(const std::set<std::string> &callees);

/// A program with no Fortran I/O keeps newlib's, and links no file code.
std::string writeSystemCalls(const Options &options, bool usesFortranFiles);

} // namespace warpstack::gcc::gcn
