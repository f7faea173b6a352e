// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls that go to the stock plugin unchanged, for either vendor.
#include "runtime-stubs/adapters/libgomp/Forward.h"

#include <cstddef>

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
