// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

/// The adapter's handle. Null, after a message, if it cannot be loaded.
extern "C" [[gnu::visibility("default")]] void *warpstackLoadAdapter();

/// The handle of what stands in for libgomp's plugin with that file name. Null
/// if the program has loaded none.
extern "C" [[gnu::visibility("default")]] void *
warpstackFindStandIn(const char *plugin);
