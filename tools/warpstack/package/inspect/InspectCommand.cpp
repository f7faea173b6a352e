// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack inspect`: lists a file's device images and their kernels.
#include "tools/warpstack/Command.h"
#include "tools/warpstack/package/inspect/Report.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Expected<int> inspect(ArrayRef<const char *>);

Command command("inspect", "List the device images and kernels in a file",
                inspect);

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("FILE..."),
                            cl::sub(command));
cl::opt<bool> asJson("json", cl::desc("Print one JSON object for each file"),
                     cl::sub(command));
cl::opt<bool> check("check",
                    cl::desc("Instead of listing, fail where host entries and "
                             "device kernels disagree"),
                    cl::sub(command));

void warnOfUnreadImages(StringRef path, const Contents &contents) {
  for (const Unit &unit : contents.units)
    for (const Image &image : unit.images)
      if (!image.unreadReason.empty() && image.format != Format::GccLto)
        WithColor::warning(errs(), "warpstack")
            << path << ": an image was not checked: " << image.unreadReason
            << '\n';
}

/// Whether the file passed.
bool inspectFile(StringRef path) {
  Storage storage;
  Expected<Contents> contents = readContents(path, storage);
  if (!contents) {
    WithColor::error(errs(), "warpstack")
        << toString(contents.takeError()) << '\n';
    return false;
  }
  std::vector<Problem> problems = findProblems(*contents);
  if (asJson)
    printJson(outs(), path, *contents, problems);
  else if (!check)
    printText(outs(), path, *contents);
  else if (problems.empty())
    outs() << path << ": ok\n";
  outs().flush();

  if (check)
    warnOfUnreadImages(path, *contents);
  if (check || !asJson)
    for (const Problem &problem : problems)
      (check ? WithColor::error(errs(), "warpstack")
             : WithColor::warning(errs(), "warpstack"))
          << path << ": " << problem.message << '\n';
  return !check || problems.empty();
}

Expected<int> inspect(ArrayRef<const char *>) {
  bool passed = true;
  for (const std::string &path : paths)
    passed &= inspectFile(path);
  return passed ? 0 : 1;
}

} // namespace
} // namespace warpstack::package
