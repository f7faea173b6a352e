// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls that go to the stock plugin unchanged, for either vendor.
#include "runtime-stubs/adapters/libgomp/Forward.h"

#include <cstddef>
#include <cstdint>

/// A number or a string.
union Property {
  size_t number;
  const char *text;
};

WARPSTACK_FORWARD(bool, dev2dev,
                  (int device, void *to, const void *from, size_t bytes),
                  (device, to, from, bytes))

WARPSTACK_FORWARD(Property, openacc_get_property, (int device, int property),
                  (device, property))
WARPSTACK_FORWARD(void *, openacc_create_thread_data, (int device), (device))
WARPSTACK_FORWARD(void, openacc_destroy_thread_data, (void *data), (data))

WARPSTACK_FORWARD(void *, openacc_async_construct, (int device), (device))
WARPSTACK_FORWARD(bool, openacc_async_destruct, (void *queue), (queue))
WARPSTACK_FORWARD(int, openacc_async_test, (void *queue), (queue))
WARPSTACK_FORWARD(bool, openacc_async_synchronize, (void *queue), (queue))
WARPSTACK_FORWARD(bool, openacc_async_serialize, (void *first, void *second),
                  (first, second))
WARPSTACK_FORWARD(void, openacc_async_queue_callback,
                  (void *queue, void (*callback)(void *), void *data),
                  (queue, callback, data))
WARPSTACK_FORWARD(bool, openacc_async_host2dev,
                  (int device, void *to, const void *from, size_t bytes,
                   void *queue),
                  (device, to, from, bytes, queue))
WARPSTACK_FORWARD(bool, openacc_async_dev2host,
                  (int device, void *to, const void *from, size_t bytes,
                   void *queue),
                  (device, to, from, bytes, queue))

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
