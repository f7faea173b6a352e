// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The names that both plugins send to the device's file library.
#pragma once

#include <string>
#include <string_view>

namespace warpstack::abi {

/// The library's name for each of these is "gpu_" and the name.
constexpr std::string_view FileFunctions[] = {
    "assert_fail",   "atof",         "atoi",          "atol",
    "clearerr",      "close",        "creat",         "errno_location",
    "fclose",        "fdopen",       "feof",          "ferror",
    "fflush",        "fgetc",        "fgetpos",       "fgets",
    "fgets_chk",     "fileno",       "fopen",         "fprintf",
    "fprintf_chk",   "fputc",        "fputs",         "fread",
    "fread_chk",     "freopen",      "fscanf",        "fseek",
    "fsetpos",       "fstat",        "fsync",         "ftell",
    "ftruncate",     "fwrite",       "getchar",       "getdelim",
    "getline",       "lseek",        "mkdir",         "open",
    "open_2",        "perror",       "pread",         "pread_chk",
    "printf",        "printf_chk",   "putchar",       "puts",
    "pwrite",        "read",         "read_chk",      "remove",
    "rename",        "rewind",       "rmdir",         "scanf",
    "setbuf",        "setvbuf",      "snprintf",      "snprintf_chk",
    "sprintf",       "sprintf_chk",  "sscanf",        "stat",
    "strerror",      "strtod",       "strtof",        "strtol",
    "strtoul",       "tmpfile",      "ungetc",        "unlink",
    "vfprintf",      "vfprintf_chk", "vfscanf",       "vprintf",
    "vscanf",        "vsnprintf",    "vsnprintf_chk", "vsprintf",
    "vsprintf_chk",  "vsscanf",      "write",         "clock",
    "clock_gettime", "ctime",        "dprintf",       "dprintf_chk",
    "getenv",        "gettimeofday", "gmtime",        "gmtime_r",
    "localtime",     "localtime_r",  "mktime",        "strftime",
    "system",        "time",         "tmpnam",        "vdprintf",
    "vprintf_chk",   "vdprintf_chk", "fmemopen",      "land_jump",
    "start_jump"};
constexpr std::string_view FileVariables[] = {"stdin", "stdout", "stderr"};
constexpr std::string_view FileLibraryPrefix = "gpu_";

/// Other names for the same functions.
constexpr std::string_view FileSynonyms[][2] = {
    {"getc", "fgetc"},       {"putc", "fputc"},       {"fseeko", "fseek"},
    {"ftello", "ftell"},     {"fdatasync", "fsync"},  {"atoll", "atol"},
    {"strtoll", "strtol"},   {"strtoimax", "strtol"}, {"strtoull", "strtoul"},
    {"strtoumax", "strtoul"}};

/// A device variable in any image where a kernel's tag may not tell that it
/// reaches the library, because its units were compiled apart. A runtime then
/// gives the file service to each kernel that has the trait Unbounded.
constexpr char FilesInImageSymbol[] = "__warpstack_uses_files";

/// Takes off what glibc's headers add to a name, as in __isoc99_fscanf,
/// fopen64, __pread64_chk and getc_unlocked.
inline std::string plainFileName(std::string_view symbol) {
  std::string name(symbol);
  auto drop = [&](std::string_view part, bool onlyFirst) {
    size_t place = name.find(part);
    bool found = onlyFirst ? place == 0 : place != std::string::npos;
    if (found)
      name.erase(place, part.size());
    return found;
  };
  bool isReserved =
      drop("__isoc99_", true) || drop("__isoc23_", true) || drop("__", true);
  // These are not the user's to take only when they start with underscores.
  if (!isReserved && name.find('_') != name.find("_unlocked") &&
      !name.ends_with("time_r") && name != "clock_gettime")
    return {};
  drop("_unlocked", false);
  for (std::string_view large :
       {"creat", "fgetpos", "fopen", "freopen", "fseeko", "fsetpos", "fstat",
        "ftello", "ftruncate", "lseek", "open", "pread", "pwrite", "stat",
        "tmpfile"})
    if (name.compare(0, large.size() + 2, std::string(large) + "64") == 0)
      name.erase(large.size(), 2);
  return name;
}

/// The library's symbol for a standard name or for its own, or else "".
inline std::string fileLibrarySymbol(std::string_view symbol, bool isVariable) {
  size_t prefix = FileLibraryPrefix.size();
  std::string name = symbol.substr(0, prefix) == FileLibraryPrefix
                         ? std::string(symbol.substr(prefix))
                         : plainFileName(symbol);
  for (const auto &[synonym, usual] : FileSynonyms)
    if (name == synonym)
      name = usual;
  auto isIn = [&](const auto &names) {
    for (std::string_view known : names)
      if (name == known)
        return true;
    return false;
  };
  if (isVariable ? isIn(FileVariables) : isIn(FileFunctions))
    return std::string(FileLibraryPrefix) + name;
  return {};
}

} // namespace warpstack::abi
