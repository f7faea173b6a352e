// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Pairs the sources with the architectures that they can be compiled for.
#include "runtime-stubs/host/package/Architecture.h"
#include "tools/warpstack/package/pack/Jobs.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Error checkArch(StringRef arch) {
  static const Regex valid("^(sm_([3-9]|1[0-9])[0-9][af]?|"
                           "gfx[0-9][-0-9a-z]+(:(xnack|sramecc)[+-])*)$");
  if (valid.match(arch))
    return Error::success();
  return createStringError("'" + arch +
                           "' is not an architecture such as sm_80 or gfx90a");
}

bool sameVendor(StringRef triple, StringRef arch) {
  return triple.starts_with(arch.starts_with("sm_") ? "nvptx" : "amdgcn");
}

class Planner {
public:
  explicit Planner(const CompileOptions &options)
      : options(options), archs(options.archs.begin(), options.archs.end()) {}

  Error add(const Source &source) {
    const Image &image = source.image;
    bool isIr = image.format == Format::Bitcode;
    // Merging packages leaves their bitcode alone, unless there is an --arch.
    if (isIr ? image.record && archs.empty() : image.format != Format::Ptx)
      return addReady(source);
    if (!sameVendor(image.triple, "sm_") && !sameVendor(image.triple, "gfx"))
      return createStringError(
          "it is not NVPTX or AMDGCN code: its target is '" + image.triple +
          "'");
    if (archs.empty())
      return addCompiled(source, source.arch.empty() && image.record
                                     ? image.labelledArch()
                                     : StringRef(source.arch));
    size_t before = jobs.size();
    for (StringRef arch : archs)
      if (sameVendor(image.triple, arch))
        if (Error error = addCompiled(source, arch))
          return error;
    if (jobs.size() == before)
      leftOut.push_back(&source);
    return Error::success();
  }

  Expected<std::vector<Job>> finish() {
    for (StringRef arch : archs)
      if (!covered.contains(arch))
        return createStringError(
            "no input can be compiled for " + arch + "; that takes " +
            (arch.starts_with("sm_") ? "NVPTX bitcode or PTX"
                                     : "AMDGCN bitcode"));
    if (!leftOut.empty())
      WithColor::warning(errs(), "warpstack")
          << leftOut[0]->place << ": left out, with every other input for "
          << leftOut[0]->image.triple << ", since no --arch is for it\n";
    return std::move(jobs);
  }

private:
  Error addReady(const Source &source) {
    const Image &image = source.image;
    auto processor = [](StringRef arch) { return arch.split(':').first; };
    if (!image.record && !source.arch.empty() &&
        image.format != Format::Fatbin &&
        processor(source.arch) != processor(image.arch))
      return createStringError("its row says " + source.arch +
                               ", and it holds code for " + image.arch);
    if (image.relocatable && !image.record)
      WithColor::warning(errs(), "warpstack")
          << source.place << ": it is not linked, so no driver can load it\n";
    covered.insert(image.labelledArch());
    for (const Image &part : image.parts)
      covered.insert(part.arch);
    jobs.push_back({&source, source.arch});
    return Error::success();
  }

  Error addCompiled(const Source &source, StringRef arch) {
    const Image &image = source.image;
    bool isPtx = image.format == Format::Ptx;
    if (isPtx && arch == "generic")
      arch = "";
    if (!arch.empty() && !covered.contains(arch))
      if (Error error = checkArch(arch))
        return error;
    if (!arch.empty() && !sameVendor(image.triple, arch))
      return createStringError("code for " + image.triple +
                               " cannot be compiled for " + arch);
    if (isPtx && !arch.empty() && arch != image.arch &&
        !rankPtx(image.arch, arch))
      return createStringError("PTX for " + image.arch +
                               " cannot be compiled for " + arch);
    if (!arch.empty())
      covered.insert(arch);
    jobs.push_back(
        {&source, arch.str(), !isPtx || options.emit != Format::Ptx});
    return Error::success();
  }

  const CompileOptions &options;
  const SetVector<StringRef> archs;
  StringSet<> covered;
  std::vector<const Source *> leftOut;
  std::vector<Job> jobs;
};

} // namespace

Expected<std::vector<Job>> planJobs(ArrayRef<Source> sources,
                                    const CompileOptions &options) {
  for (StringRef arch : options.archs)
    if (Error error = checkArch(arch))
      return within("--arch", std::move(error));
  Planner planner(options);
  for (const Source &source : sources)
    if (Error error = planner.add(source))
      return within(source.place, std::move(error));
  return planner.finish();
}

} // namespace warpstack::package
