// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/libraries/Archives.h"

#include "gcc-plugin/nvptx/ptx/Ptx.h"

#include <cstdio>
#include <memory>

namespace warpstack::gcc::nvptx {
namespace {

constexpr size_t None = std::string_view::npos;

/// The last is installed only with the Fortran compiler.
constexpr std::string_view Names[] = {"gcc",  "m",      "c",
                                      "gomp", "atomic", "gfortran"};

/// Empty if the file cannot be read.
std::string readFile(const std::string &path) {
  std::string text;
  std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path.c_str(), "rb"),
                                              std::fclose);
  char chunk[1 << 16];
  while (file && !std::feof(file.get()) && !std::ferror(file.get()))
    text.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
  return text;
}

/// What follows an item may be the header of the archive's next member.
std::string_view upToItsEnd(std::string_view text, bool isFunction) {
  std::string_view ending = isFunction ? "\n}\n" : ";\n";
  size_t end = isFunction ? text.rfind(ending) : text.find(ending);
  return end == None ? text : text.substr(0, end + ending.size());
}

} // namespace

bool isSystemCall(std::string_view function) {
  return function == "vprintf" || function == "malloc" || function == "free" ||
         function == "__assertfail";
}

// The markers give all the structure that is needed.
bool Archives::readNextArchive() {
  if (texts.size() == std::size(Names))
    return false;
  std::string_view library = Names[texts.size()];
  std::string path = folder + "/lib" + std::string(library) + ".a";
  std::string_view text = texts.emplace_back(readFile(path));

  constexpr std::string_view Marker = "// BEGIN ";
  constexpr std::string_view Defines = " DEF: ";
  size_t before = members;
  for (size_t at = text.find(Marker); at != None;) {
    text.remove_prefix(at + Marker.size());
    std::string_view title = trim(takeLine(text));
    at = text.find(Marker);
    members += title == "PREAMBLE";
    size_t name = title.find(Defines);
    if (name == None)
      continue;
    bool isFunction = title.substr(0, name).ends_with("FUNCTION");
    Definition found = {.name = title.substr(name + Defines.size()),
                        .text = upToItsEnd(text.substr(0, at), isFunction),
                        .library = library,
                        .member = members,
                        .isFunction = isFunction,
                        .isGlobal = title.starts_with("GLOBAL")};
    definitions.emplace(
        std::pair(found.isGlobal ? AnyMember : members, found.name), found);
  }
  bool isOptional = texts.size() == std::size(Names) && texts.back().empty();
  if (members == before && !isOptional && failure.empty())
    failure = path;
  return true;
}

const Definition *Archives::find(std::string_view name, size_t member) {
  if (isSystemCall(name))
    return nullptr;
  do {
    for (size_t scope : {member, AnyMember})
      if (auto found = definitions.find({scope, name});
          found != definitions.end())
        return &found->second;
  } while (readNextArchive());
  return nullptr;
}

std::vector<const Definition *> Archives::calleesOf(const Definition &caller) {
  std::vector<const Definition *> callees;
  std::string_view text = caller.text;
  for (size_t at = 0; (at = text.find("call ")) != None;) {
    text.remove_prefix(at + 5);
    for (std::string_view name : namesIn(text.substr(0, text.find(';'))))
      if (!name.starts_with('%') && !name.starts_with('$'))
        if (const Definition *callee = find(name, caller.member))
          callees.push_back(callee);
  }
  return callees;
}

std::vector<std::string_view> Archives::allFunctions() {
  while (readNextArchive()) {
  }
  std::vector<std::string_view> names;
  for (const auto &[key, definition] : definitions)
    if (definition.isGlobal && definition.isFunction)
      names.push_back(definition.name);
  return names;
}

} // namespace warpstack::gcc::nvptx
