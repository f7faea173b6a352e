// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/SavedText.h"

#include "core/Text.h"

#include <fstream>

namespace gpusim::ptx {

void saveText(const Image &image, unsigned architecture,
              const std::string &folder) {
  if (folder.empty())
    return;
  std::string units;
  for (const Image::Text &text : image.texts)
    if (!text.assembled)
      units.append(text.ptx).push_back('\0');
  if (units.empty())
    return;
  std::string path = concat(folder, "/sm_", architecture, "-",
                            hex(std::hash<std::string>()(units)), ".ptx");
  if (!(std::ofstream(path, std::ios::binary) << units << std::flush))
    report(concat("cannot write ", path));
}

} // namespace gpusim::ptx
