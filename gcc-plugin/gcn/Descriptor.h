// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The numbers that a kernel declares, in its descriptor and its metadata.
#pragma once

#include "gcc-plugin/gcn/Function.h"

namespace warpstack::gcc::gcn {

struct Property {
  std::string_view directive;
  std::string_view key = {};
};

/// Zero if the kernel does not declare it.
uint64_t read(const Function &kernel, Property property);
/// These two leave out what the kernel does not declare.
void change(Function &kernel, Property property, uint64_t value);
void raise(Function &kernel, Property property, uint64_t least);

/// Declares the registers that GCC does for any kernel that makes a call.
void allowCalls(Function &kernel, std::string_view processor);

} // namespace warpstack::gcc::gcn
