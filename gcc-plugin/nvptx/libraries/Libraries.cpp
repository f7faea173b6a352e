// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/libraries/Libraries.h"

#include "gcc-plugin/core/Text.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// How many calls of a recursive function can be open at once.
std::optional<uint64_t> deepestRecursion(std::string_view function) {
  constexpr std::pair<std::string_view, uint64_t> Known[] = {
      // It recurses after halving the array nine times.
      {"qsort", 8},
      {"qsort_r", 8},
      {"__bsd_qsort_r", 8},
      // It halves a double's exponent.
      {"__exp10", 11},
      // An unbuffered stream is printed through a buffered one.
      {"_vfprintf_r", 2},
      {"_vfiprintf_r", 2},
      {"_vfwprintf_r", 2},
      {"_vfiwprintf_r", 2},
      // %c and the like stand for formats, which in the C locale are plain.
      {"__strftime", 2},
      {"strptime_l", 2},
      // Only for an empty task of libgomp's own; see the archive's
      // Taskwait.cpp.
      {"gomp_task_run_post_handle_dependers", 1},
      // A device has one task priority, so these trees stay empty.
      {"gomp_clear_parent_in_tree", 1},
      {"priority_tree_find", 1},
      {"priority_tree_next_task_1", 1},
      {"splay_tree_foreach_internal", 1},
      {"splay_tree_foreach_internal_lazy", 1}};
  for (const auto &[name, depth] : Known)
    if (name == function.substr(0, function.find('$')))
      return depth;
  return std::nullopt;
}

std::optional<int64_t> numberAfter(std::string_view text,
                                   std::string_view prefix) {
  size_t at = text.find(prefix);
  if (at == std::string_view::npos)
    return std::nullopt;
  text.remove_prefix(at + prefix.size());
  return toInteger(text.substr(0, text.find(';')));
}

/// Nothing if the prologue is not one that GCC is known to print.
std::optional<uint64_t> frameBytesOf(const Definition &function) {
  if (!function.mentions("__nvptx_stacks"))
    return 0;
  auto locals = numberAfter(function.text, "sub.u64 %frame,%sspprev,");
  auto outgoing = numberAfter(function.text, "sub.u64 %stack,%frame,");
  if (!locals || !outgoing)
    return std::nullopt;
  int64_t mask =
      numberAfter(function.text, "and.b64 %frame,%frame,").value_or(0);
  return *locals + *outgoing - mask;
}

bool allocates(const Definition &function) {
  return function.mentions(" %stack,%stack,");
}

/// The entry allows for the first. A task's copy is checked before it is made,
/// and Taskloop.cpp in the device archive sees to the others.
bool hasKnownAllocations(std::string_view function) {
  return function == "gomp_nvptx_main" || function == "GOMP_task" ||
         function == "GOMP_taskloop" || function == "GOMP_taskloop_ull";
}

LibraryStack measureOwnFrame(const Definition &function) {
  std::string name(function.name);
  std::optional<uint64_t> bytes = frameBytesOf(function);
  if (!bytes)
    return {0, name + " has a prologue that the plugin does not know"};
  if (allocates(function) && !hasKnownAllocations(name))
    return {*bytes, name + " allocates on the stack with no check"};
  return {*bytes, ""};
}

std::vector<unsigned> readWidths(std::string_view list) {
  constexpr std::string_view Space = ".param";
  std::vector<unsigned> widths;
  for (size_t at; (at = list.find(Space)) != std::string_view::npos;) {
    list.remove_prefix(at + Space.size());
    list.remove_prefix(std::min(list.find_first_of("123456789"), list.size()));
    widths.push_back(toInteger(list.substr(0, list.find(' '))).value_or(0));
  }
  return widths;
}

} // namespace

Signature readSignature(std::string_view text, std::string_view function) {
  std::string_view line = takeLine(text);
  size_t name = std::min(line.find(" " + std::string(function)), line.size());
  return {readWidths(line.substr(0, name)), readWidths(line.substr(name))};
}

std::optional<Signature> Libraries::signatureOf(std::string_view function) {
  const Definition *definition = archives.find(function);
  if (!definition || !definition->isFunction)
    return std::nullopt;
  return readSignature(definition->text, function);
}

const LibraryStack &Libraries::measure(const Definition &function) {
  auto [entry, isNew] = stacks.try_emplace(&function);
  if (open.contains(&function))
    recursive.insert(&function);
  if (!isNew)
    return entry->second;

  open.insert(&function);
  LibraryStack stack = measureOwnFrame(function);
  uint64_t deepest = 0;
  for (const Definition *callee : archives.calleesOf(function)) {
    const LibraryStack &below = measure(*callee);
    deepest = std::max(deepest, below.bytes);
    if (stack.obstacle.empty())
      stack.obstacle = below.obstacle;
  }
  stack.bytes += deepest;
  open.erase(&function);

  if (recursive.contains(&function)) {
    if (std::optional<uint64_t> depth = deepestRecursion(function.name))
      stack.bytes *= *depth;
    else
      stack.obstacle = std::string(function.name) + " recurses with no check";
  }
  return entry->second = stack;
}

std::optional<LibraryStack> Libraries::measure(std::string_view function) {
  if (isSystemCall(function))
    return LibraryStack{};
  std::optional<LibraryStack> stack;
  if (const Definition *definition = archives.find(function))
    stack = measure(*definition);
  if (!archives.unreadable().empty())
    return LibraryStack{0, archives.unreadable() + " cannot be read"};
  return stack;
}

bool Libraries::reaches(std::string_view function, const Test &isFollowed,
                        const Test &isWanted) {
  std::set<const Definition *> seen;
  std::vector<const Definition *> work = {archives.find(function)};
  while (!work.empty()) {
    const Definition *next = work.back();
    work.pop_back();
    if (!next || !seen.insert(next).second || !isFollowed(*next))
      continue;
    if (isWanted(*next))
      return true;
    std::ranges::copy(archives.calleesOf(*next), std::back_inserter(work));
  }
  return false;
}

bool Libraries::usesNewlibState(std::string_view function) {
  return reaches(
      function, [](const Definition &each) { return each.name != "__errno"; },
      [](const Definition &each) { return each.mentions("_impure_ptr"); });
}

Libraries::LaneUse Libraries::laneUseOf(std::string_view function) {
  if (auto known = laneUses.find(function); known != laneUses.end())
    return known->second;
  // A function that calls nothing keeps its frame's end to itself.
  bool movesPointer = reaches(
      function, [](const Definition &each) { return each.mentions("ret;"); },
      [](const Definition &each) {
        return each.mentions("st.shared.u64 [%sspslot]") &&
               (frameBytesOf(each) != 0 || allocates(each));
      });
  LaneUse use = LaneUse::Directly;
  if (movesPointer) {
    std::string_view library = archives.find(function)->library;
    use = library == "m" || library == "gcc" ? LaneUse::ThroughCopy
                                             : LaneUse::Never;
  }
  return laneUses[std::string(function)] = use;
}

} // namespace warpstack::gcc::nvptx
