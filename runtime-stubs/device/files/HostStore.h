// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device's side of the host store: ports for requests that wait for an
// answer, and the log for writes that do not.
#pragma once

#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device::host {

/// One round trip. `request.sendBytes` come from `send`, and then the text of
/// each path that is not null.
int64_t ask(const abi::FileRequest &request, const void *send, void *receive,
            const char *path = nullptr, const char *secondPath = nullptr);

/// The same for a request that has only these fields.
int64_t ask(abi::FileOperation operation, int32_t handle, uint32_t flags = 0,
            int64_t offset = 0);

/// These make as many round trips as it takes, and stop early where the host's
/// own call did.
int64_t read(int32_t handle, int64_t offset, void *to, uint64_t count);
int64_t write(int32_t handle, int64_t offset, const void *from, uint64_t count);

/// See abi::ReadWhatIsReady.
int64_t readWhatIsReady(int32_t handle, void *to, uint32_t count);

/// The host writes these bytes before it answers any later request, and by the
/// time the kernel has ended. Gives `count`, or the error of an earlier write.
int64_t appendToLog(int32_t handle, const void *bytes, uint32_t count);

} // namespace warpstack::device::host
