// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The archive cannot define these names itself: newlib's printf refers to them,
// so every program would link the file library. `write` is wrapped by the
// linker instead, since newlib's is still the way to libgomp's console.
#include "gcc-plugin/gcn/Files.h"

#include "gcc-plugin/gcn/Assembly.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

constexpr std::string_view FileIntrinsics[] = {
    "fget",  "flush_", "fput",    "fseek_", "fstat_",
    "ftell", "lstat_", "rename_", "stat_",  "unlink"};

/// runtime-stubs/device/gcc/amdgcn/SystemCalls.cpp has each of these.
constexpr const char *SystemCalls[] = {"close",    "fstat", "lseek",
                                       "mkostemp", "open",  "read",
                                       "rename",   "stat",  "unlink"};

/// Leaves the name alone if the program defines it.
std::string forward(const std::string &name, const std::string &target) {
  return "\t.ifndef " + name + "\n" + defineFunction(name, jump(target)) +
         "\t.endif\n";
}

} // namespace

bool doesFortranIo(const std::set<std::string> &callees) {
  const std::string library = "_gfortran_";
  return std::ranges::any_of(callees, [&](const std::string &name) {
    return name.starts_with(StatementPrefix + library) ||
           std::ranges::any_of(FileIntrinsics, [&](std::string_view start) {
             return name.starts_with(library + std::string(start));
           });
  });
}

std::string writeSystemCalls(const Options &options, bool usesFortranFiles) {
  // The plugin alone has no archive.
  if (!options.tagged())
    return "";
  if (!usesFortranFiles)
    return forward("__wrap_write", "__warpstack_console_write");
  std::string text = forward("__wrap_write", "__warpstack_newlib_write");
  for (std::string name : SystemCalls)
    text += forward(name, "__warpstack_newlib_" + name);
  return text;
}

} // namespace warpstack::gcc::gcn
