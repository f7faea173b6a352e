// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the plugin for the host's compiler tells the one for the offload
// compiler.
#pragma once

namespace warpstack::gcc {

/// On a symbol that is device code only in case a kernel reaches it.
constexpr char OptionalAttribute[] = "warpstack optional";

/// On a variable that is there for nothing else, once for each public symbol
/// that the device cannot have. The argument is its name, a space and the
/// reason.
constexpr char RefusalAttribute[] = "warpstack refused";

/// With --main-on-device, on what has ceased to be a constructor or a
/// destructor. The argument is the priority.
constexpr char ConstructorAttribute[] = "warpstack constructor";
constexpr char DestructorAttribute[] = "warpstack destructor";

} // namespace warpstack::gcc
