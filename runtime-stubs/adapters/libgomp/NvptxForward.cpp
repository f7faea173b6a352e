// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The further calls that go to the stock nvptx plugin unchanged.
#include "runtime-stubs/adapters/libgomp/Forward.h"

#include <cstddef>
#include <cstdint>

WARPSTACK_FORWARD(void, openacc_exec,
                  (void *kernel, size_t count, void **host, void **device,
                   unsigned *dimensions, void *memory),
                  (kernel, count, host, device, dimensions, memory))
WARPSTACK_FORWARD(void, openacc_async_exec,
                  (void *kernel, size_t count, void **host, void **device,
                   unsigned *dimensions, void *memory, void *queue),
                  (kernel, count, host, device, dimensions, memory, queue))

WARPSTACK_FORWARD(void *, openacc_cuda_get_current_device, (), ())
WARPSTACK_FORWARD(void *, openacc_cuda_get_current_context, (), ())
WARPSTACK_FORWARD(void *, openacc_cuda_get_stream, (void *queue), (queue))
WARPSTACK_FORWARD(int, openacc_cuda_set_stream, (void *queue, void *stream),
                  (queue, stream))

// A libgomp asks only for those that its own plugin has.

WARPSTACK_FORWARD(int, memcpy2d,
                  (int toDevice, int fromDevice, size_t width, size_t height,
                   void *to, size_t toX, size_t toY, size_t toWidth,
                   const void *from, size_t fromX, size_t fromY,
                   size_t fromWidth),
                  (toDevice, fromDevice, width, height, to, toX, toY, toWidth,
                   from, fromX, fromY, fromWidth))
WARPSTACK_FORWARD(int, memcpy3d,
                  (int toDevice, int fromDevice, size_t width, size_t height,
                   size_t depth, void *to, size_t toX, size_t toY, size_t toZ,
                   size_t toWidth, size_t toHeight, const void *from,
                   size_t fromX, size_t fromY, size_t fromZ, size_t fromWidth,
                   size_t fromHeight),
                  (toDevice, fromDevice, width, height, depth, to, toX, toY,
                   toZ, toWidth, toHeight, from, fromX, fromY, fromZ, fromWidth,
                   fromHeight))
WARPSTACK_FORWARD(bool, memset, (int device, void *to, int value, size_t bytes),
                  (device, to, value, bytes))
WARPSTACK_FORWARD(bool, openacc_async_dev2dev,
                  (int device, void *to, const void *from, size_t bytes,
                   void *queue),
                  (device, to, from, bytes, queue))

WARPSTACK_FORWARD(void *, managed_alloc, (int device, size_t bytes),
                  (device, bytes))
WARPSTACK_FORWARD(bool, managed_free, (int device, void *memory),
                  (device, memory))
WARPSTACK_FORWARD(bool, page_locked_host_alloc, (void **memory, size_t bytes),
                  (memory, bytes))
WARPSTACK_FORWARD(bool, page_locked_host_free, (void *memory), (memory))
WARPSTACK_FORWARD(int, is_accessible_ptr,
                  (int device, const void *memory, size_t bytes),
                  (device, memory, bytes))

WARPSTACK_FORWARD(const char *, get_uid, (int device), (device))
WARPSTACK_FORWARD(void, interop,
                  (void *object, int device, int action, bool hasStream,
                   const char *preferences),
                  (object, device, action, hasStream, preferences))
WARPSTACK_FORWARD(intptr_t, get_interop_int,
                  (void *object, int property, int *status),
                  (object, property, status))
WARPSTACK_FORWARD(void *, get_interop_ptr,
                  (void *object, int property, int *status),
                  (object, property, status))
WARPSTACK_FORWARD(const char *, get_interop_str,
                  (void *object, int property, int *status),
                  (object, property, status))
WARPSTACK_FORWARD(const char *, get_interop_type_desc,
                  (void *object, int property), (object, property))
