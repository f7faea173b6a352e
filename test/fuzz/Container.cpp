// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A package, as the loader reads it.
#include "runtime-stubs/host/package/Catalog.h"
#include "test/fuzz/Target.h"

void warpstack::fuzz::run(std::string_view input) {
  using namespace package;
  Result<std::vector<Record>> records = readRecords(input);
  if (!records)
    return require(!records.error().message.empty(), "a refusal says why");
  for (const Record &record : *records) {
    require(isWithin(record.image, input), "an image is in the package");
    for (auto [key, value] : record.strings)
      require(isWithin(key, input) && isWithin(value, input),
              "a string is in the package");
    (void)verifyChecksum(record);
  }
  for (const char *device : {"sm_80", "gfx90a"}) {
    Catalog catalog(device);
    require(bool(catalog.add(0, input)), "the catalog takes valid records");
    for (size_t i = 0; const auto *image = catalog.candidate("fill", i); ++i)
      require(image->rank.has_value(), "a candidate suits the device");
    require(!catalog.explainMiss("fill").message.empty(), "a miss says why");
  }
}
