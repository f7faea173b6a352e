// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack extract`: writes a file's device images, byte for byte.
#include "tools/warpstack/Command.h"
#include "tools/warpstack/package/FileTable.h"
#include "tools/warpstack/package/Output.h"
#include "tools/warpstack/package/inspect/Contents.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Expected<int> extract(ArrayRef<const char *>);

Command command("extract", "Write out the device images in a file", extract);

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("FILE..."),
                            cl::sub(command));
cl::opt<std::string> folder("o", cl::value_desc("folder"),
                            cl::desc("Where to write (default: here)"),
                            cl::sub(command));
cl::list<std::string> archs("arch", cl::CommaSeparated, cl::value_desc("arch"),
                            cl::desc("Only the images for these architectures"),
                            cl::sub(command));
cl::opt<std::string> kernelName("kernel", cl::value_desc("name"),
                                cl::desc("Only the images with this kernel"),
                                cl::sub(command));
cl::opt<std::string> tablePath("table", cl::value_desc("file"),
                               cl::desc("Also list the images in a file table"),
                               cl::sub(command));

bool isWanted(const Image &image) {
  return !image.bytes.empty() &&
         (archs.empty() || is_contained(archs, image.labelledArch())) &&
         (kernelName.empty() ||
          any_of(image.kernels, [](const KernelInfo &kernel) {
            return kernel.name == kernelName;
          }));
}

/// STEM.INDEX.ARCH.EXTENSION, with the index that `inspect` shows.
std::string fileNameFor(StringRef input, size_t index, const Image &image) {
  // The label comes from the file, and must not choose the folder.
  std::string arch = image.labelledArch().take_front(64).str();
  for (char &c : arch)
    if (!isAlnum(c) && c != '-' && c != '+')
      c = '_';
  SmallString<128> path(folder);
  sys::path::append(path, (input == "-" ? "stdin" : sys::path::stem(input)) +
                              "." + Twine(index) + (arch.empty() ? "" : ".") +
                              arch + fileExtension(image.format));
  return std::string(path);
}

Error nothingFound(StringRef path, const Contents &contents) {
  std::vector<StringRef> present;
  for (const Unit &unit : contents.units)
    for (const Image &image : unit.images) {
      if (image.bytes.empty())
        return createStringError(path + ": it has no image yet, since " +
                                 image.unreadReason);
      if (!is_contained(present, image.labelledArch()))
        present.push_back(image.labelledArch());
    }
  if (present.empty())
    return createStringError(path + ": it has no device image");
  return createStringError(path + ": no image matches; it has images for " +
                           join(present, ", "));
}

Expected<int> extract(ArrayRef<const char *>) {
  Storage storage;
  std::vector<Contents> files;
  for (const std::string &path : paths)
    if (Error error =
            readContents(path, storage).moveInto(files.emplace_back()))
      return error;

  OutputSet outputs(storage);
  FileTable table = {{CodeColumn.str(), ArchColumn.str()}, {}};
  std::string written;
  for (auto [path, contents] : zip(paths, files)) {
    size_t index = 0;
    size_t rowsBefore = table.rows.size();
    for (const Unit &unit : contents.units)
      for (const Image &image : unit.images) {
        std::string name = fileNameFor(path, index++, image);
        if (!isWanted(image))
          continue;
        if (Error error = outputs.add(name, image.bytes))
          return error;
        table.rows.push_back(
            {{cellFor(tablePath.empty() ? name : tablePath, name),
              image.labelledArch().str()}});
        written += name + "\n";
      }
    if (table.rows.size() == rowsBefore)
      return nothingFound(path, contents);
  }
  if (!tablePath.empty()) {
    Expected<std::string> text = formatTable(table);
    if (Error error = text ? outputs.add(tablePath, *text) : text.takeError())
      return error;
  }
  if (Error error = outputs.commit())
    return error;
  if (tablePath != "-")
    outs() << written;
  return 0;
}

} // namespace
} // namespace warpstack::package
