// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Symbolizer.h"

#include <dlfcn.h>

namespace gpusim {

const Symbolizer *Symbolizer::open() {
  void *library = dlopen("libgpusim-symbolizer.so", RTLD_LAZY);
  return static_cast<const Symbolizer *>(
      library ? dlsym(library, "gpusimSymbolizer") : nullptr);
}

} // namespace gpusim
