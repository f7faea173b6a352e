// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Libraries.h"

#include "gcc-plugin/nvptx/Ptx.h"

#include <algorithm>
#include <cstdio>
#include <memory>

namespace warpstack::gcc::nvptx {
namespace {

constexpr size_t None = std::string_view::npos;

/// Empty if the file is missing, as libgfortran.a may be.
std::string readFile(const std::string &path) {
  std::string text;
  std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path.c_str(), "rb"),
                                              std::fclose);
  char chunk[1 << 16];
  while (file && !std::feof(file.get()) && !std::ferror(file.get()))
    text.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
  return text;
}

uint64_t numberAfter(std::string_view text, std::string_view prefix) {
  size_t at = text.find(prefix);
  if (at == None)
    return 0;
  text.remove_prefix(at + prefix.size());
  return toInteger(text.substr(0, text.find(';'))).value_or(0);
}

std::vector<std::string_view> calleesIn(std::string_view text) {
  std::vector<std::string_view> callees;
  for (size_t at = 0; (at = text.find("call ")) != None;) {
    text.remove_prefix(at + 5);
    for (std::string_view name : namesIn(text.substr(0, text.find(';'))))
      if (!name.starts_with('%') && !name.starts_with('$'))
        callees.push_back(name);
  }
  return callees;
}

/// The linker leaves these to the driver, even where newlib has one.
bool isSystemCall(std::string_view function) {
  return function == "vprintf" || function == "malloc" || function == "free" ||
         function == "__assertfail";
}

} // namespace

Libraries::Libraries(const std::string &compilerFolder) {
  for (const char *name : {"gcc", "m", "c", "gomp", "atomic", "gfortran"})
    unread.push_back(compilerFolder + "/mgomp/lib" + name + ".a");
}

// Members are PTX text, and the markers give all the structure that is needed.
bool Libraries::readNextArchive() {
  if (unread.empty())
    return false;
  std::string_view text = archives.emplace_back(readFile(unread.front()));
  unread.pop_front();

  constexpr std::string_view Marker = "// BEGIN ";
  constexpr std::string_view Defines = "FUNCTION DEF: ";
  for (size_t at = text.find(Marker); at != None;) {
    text.remove_prefix(at + Marker.size());
    at = text.find(Marker);
    std::string_view title = text.substr(0, text.find('\n'));
    members += title == "PREAMBLE";
    if (size_t name = title.find(Defines); name != None)
      definitions.emplace(
          std::pair(title.starts_with("GLOBAL") ? AnyMember : members,
                    title.substr(name + Defines.size())),
          Definition{text.substr(0, at), members, std::nullopt});
  }
  return true;
}

Libraries::Definition *Libraries::find(std::string_view function,
                                       size_t member) {
  do {
    for (size_t scope : {member, AnyMember})
      if (auto found = definitions.find({scope, function});
          found != definitions.end())
        return &found->second;
  } while (readNextArchive());
  return nullptr;
}

std::vector<Libraries::Definition *>
Libraries::reachedFrom(std::string_view function) {
  std::vector<Definition *> reached;
  auto add = [&](std::string_view name, size_t member) {
    Definition *callee = isSystemCall(name) ? nullptr : find(name, member);
    if (callee && std::ranges::count(reached, callee) == 0)
      reached.push_back(callee);
  };
  add(function, AnyMember);
  for (size_t next = 0; next < reached.size(); ++next)
    for (std::string_view name : calleesIn(reached[next]->text))
      add(name, reached[next]->member);
  return reached;
}

bool Libraries::usesNewlibState(std::string_view function) {
  return std::ranges::any_of(reachedFrom(function), [&](Definition *callee) {
    return callee->text.find("_impure_ptr") != None &&
           callee != find("__errno", AnyMember);
  });
}

uint64_t Libraries::measure(Definition &definition) {
  if (definition.stackBytes)
    return *definition.stackBytes;
  uint64_t frame = numberAfter(definition.text, "sub.u64 %frame,%sspprev,") +
                   numberAfter(definition.text, "sub.u64 %stack,%frame,");
  // What a recursive call will see.
  definition.stackBytes = frame;
  uint64_t deepest = 0;
  for (std::string_view name : calleesIn(definition.text))
    if (!isSystemCall(name))
      if (Definition *callee = find(name, definition.member))
        deepest = std::max(deepest, measure(*callee));
  return *(definition.stackBytes = frame + deepest);
}

std::optional<uint64_t> Libraries::stackBytes(std::string_view function) {
  if (isSystemCall(function))
    return 0;
  Definition *definition = find(function, AnyMember);
  return definition ? std::optional(measure(*definition)) : std::nullopt;
}

std::vector<std::string_view> Libraries::allFunctions() {
  while (readNextArchive()) {
  }
  std::vector<std::string_view> names;
  for (const auto &[key, definition] : definitions)
    if (key.first == AnyMember)
      names.push_back(key.second);
  return names;
}

} // namespace warpstack::gcc::nvptx
