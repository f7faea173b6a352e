// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

/// The adapter's handle. Null, after a message, if it cannot be loaded.
extern "C" [[gnu::visibility("default")]] void *warpstackLoadAdapter();
