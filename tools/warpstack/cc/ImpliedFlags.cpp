// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/ImpliedFlags.h"

#include "tools/warpstack/cc/PtxasFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr char DebuggedMark[] = "warpstack-debugged-device-code";

/// CMake names OpenMP's library in place of -fopenmp, which would leave the
/// device code out.
bool lacksOpenMpFlag(const Invocation &invocation, CompilerFamily family) {
  if (invocation.has("-fopenmp") || invocation.lastValue("-fopenmp=") ||
      invocation.has("-fopenacc") || invocation.has("-fno-openmp"))
    return false;
  std::string library = family == CompilerFamily::Gcc ? "gomp" : "omp";
  return any_of(invocation.linkerWords(), [&](StringRef word) {
    return word == "-l" + library ||
           sys::path::filename(word).starts_with("lib" + library + ".");
  });
}

/// Meson gives -g to the compiles alone, and ptxas cannot optimize such code.
bool lacksDebugFlags(const Invocation &invocation) {
  return !debugsDeviceCode(invocation) &&
         any_of(invocation.linkerWords(), [](StringRef word) {
           auto file = MemoryBuffer::getFile(word);
           return file && !word.contains(".so") &&
                  (*file)->getBuffer().contains(DebuggedMark);
         });
}

} // namespace

void markAsDebugged(const Invocation &invocation, AddedFlags &flags) {
  // The mark would take the place of the command.
  if (!invocation.has("-frecord-command-line") &&
      !invocation.has("-frecord-gcc-switches"))
    flags.compile.insert(
        flags.compile.end(),
        {"-Xclang", "-record-command-line", "-Xclang", DebuggedMark});
}

std::vector<std::string> impliedFlags(const Invocation &invocation,
                                      CompilerFamily family) {
  std::vector<std::string> flags;
  // They would change how a source is compiled.
  if (!invocation.onlyLinks())
    return flags;
  if (lacksOpenMpFlag(invocation, family))
    flags.emplace_back("-fopenmp");
  if (family == CompilerFamily::Clang && lacksDebugFlags(invocation))
    append_range(flags, std::array{"-g", "-O0"});
  return flags;
}

} // namespace warpstack
