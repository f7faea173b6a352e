// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/libraries/Measures.h"

#include "gcc-plugin/gcn/libraries/Objects.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

/// After this many levels it sorts what is left without recursion.
constexpr uint64_t QsortLevels = 8;

constexpr uint64_t roundUp(uint64_t bytes, uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// For the frames of the device archive that have no check. The graph also
/// lacks calls through tables, as to a stream's `write`, but each caller of
/// those has a deeper way to report an error.
constexpr uint64_t SpareBytes = 2048;

uint64_t measureChain(const Objects &objects) {
  CallGraph graph = objects.link();
  for (const auto &[name, function] : objects.exported)
    if (name == "qsort" || name == "qsort_r" || name == "__bsd_qsort_r")
      graph[function].frameBytes *= QsortLevels;
  uint64_t deepest = 0;
  for (const StackNeed &need : findStackNeeds(graph))
    deepest = std::max(deepest, need.knownBytes);
  return roundUp(deepest + SpareBytes, 1024);
}

uint64_t largestFrame(const Objects &objects, std::string_view prefix) {
  uint64_t bytes = 0;
  for (const auto &[name, function] : objects.exported)
    if (name.starts_with(prefix))
      bytes = std::max(bytes, objects.functions[function].frameBytes);
  return roundUp(bytes, 16);
}

} // namespace

Measures measureLibraries(const std::string &folder, bool withFortran) {
  Measures measures;
  Objects objects;
  auto read = [&](const char *name) {
    std::string path = folder + "/lib" + name + ".a";
    if (!objects.read(path) && measures.failure.empty())
      measures.failure = "cannot read " + path;
  };
  for (const char *name : {"gomp", "c", "m", "gcc"})
    read(name);
  measures.fortranChainBytes = measures.chainBytes = measureChain(objects);
  if (withFortran) {
    read("gfortran");
    measures.fortranChainBytes = measureChain(objects);
  }
  measures.workerBytes = largestFrame(objects, "gomp_gcn_enter_kernel");
  measures.callbackBytes = largestFrame(objects, "GOMP_parallel");
  measures.newlibRecordBytes = objects.newlibRecordBytes;
  measures.newlibBytes = roundUp(objects.newlibRecordBytes + 8, 16);
  if (measures.failure.empty() &&
      (!measures.workerBytes || !measures.newlibRecordBytes))
    measures.failure = "the libraries in " + folder +
                       " have a form that the plugin does not know";
  return measures;
}

} // namespace warpstack::gcc::gcn
