// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/Invocation.h"

#include "tools/warpstack/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warpstack {

Expected<Invocation> Invocation::parse(ArrayRef<const char *> words) {
  BumpPtrAllocator allocator;
  SmallVector<const char *> arguments(words.drop_front());
  if (Error error = cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine)
                        .expandResponseFiles(arguments))
    return error;
  Invocation invocation;
  invocation.given.assign(words.begin(), words.end());
  invocation.expanded.assign(arguments.begin(), arguments.end());
  return invocation;
}

Expected<CompilerIdentity> Invocation::identify() const {
  Expected<std::string> banner = captureOutput({compiler(), "--version"});
  if (!banner)
    return banner.takeError();
  SmallVector<StringRef> match;
  CompilerIdentity identity = {CompilerFamily::Clang, 0};
  if (Regex("clang version ([0-9]+)").match(*banner, &match) &&
      !match[1].getAsInteger(10, identity.majorVersion))
    return identity;
  identity.family = CompilerFamily::Gcc;
  if (StringRef(*banner).contains("Free Software Foundation") &&
      Regex("\\) ([0-9]+)\\.[0-9]").match(*banner, &match) &&
      !match[1].getAsInteger(10, identity.majorVersion))
    return identity;
  return createStringError("'" + compiler() + "' is neither GCC nor Clang");
}

bool Invocation::has(StringRef flag) const {
  return is_contained(expanded, flag);
}

std::vector<StringRef> Invocation::values(StringRef prefix) const {
  std::vector<StringRef> found;
  for (StringRef argument : expanded)
    if (argument.consume_front(prefix))
      found.push_back(argument);
  return found;
}

std::optional<StringRef> Invocation::lastValue(StringRef prefix) const {
  std::vector<StringRef> all = values(prefix);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::optional<StringRef> Invocation::valueAfter(StringRef flag) const {
  auto last = find(reverse(expanded), flag);
  if (last == expanded.rend() || last == expanded.rbegin())
    return std::nullopt;
  return StringRef(*last.base());
}

bool Invocation::hasInputEndingIn(StringRef suffix) const {
  return any_of(expanded, [&](StringRef argument) {
    return !argument.starts_with("-") && argument.ends_with(suffix);
  });
}

bool Invocation::stopsBeforeLinking() const {
  for (StringRef flag : {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only",
                         "--offload-device-only", "--cuda-device-only"})
    if (has(flag))
      return true;
  return false;
}

bool Invocation::links() const {
  // With no input, as in `cc -v`, an added library would start a link.
  return !stopsBeforeLinking() && any_of(expanded, [](StringRef argument) {
    return argument == "-" || argument.starts_with("-l") ||
           !argument.starts_with("-");
  });
}

} // namespace warpstack
