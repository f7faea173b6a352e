// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Counters.h"

#include "core/Text.h"

#include <fstream>
#include <unistd.h>

namespace gpusim {

void Counters::write(std::string path) const {
  if (path.empty())
    return;
  for (size_t at; (at = path.find("%p")) != std::string::npos;)
    path.replace(at, 2, std::to_string(getpid()));

  const std::pair<const char *, uint64_t> fields[] = {
      {"launches", launches},
      {"warp_instructions", warpInstructions},
      {"device_allocations", deviceAllocations},
      {"device_bytes_peak", deviceBytesPeak},
      {"device_mallocs", deviceMallocs},
      {"driver_calls", driverCalls},
      {"modules_loaded", modulesLoaded},
      {"hardware_stack_peak", hardwareStackPeak},
      {"memory_sectors", memorySectors}};
  std::string json;
  for (auto [name, value] : fields)
    json += concat(json.empty() ? "{\"" : ", \"", name, "\": ", value);

  std::ofstream file(path);
  if (!(file << json << "}\n" << std::flush))
    report(concat("cannot write the counters to ", path));
}

} // namespace gpusim
