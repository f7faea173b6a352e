// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The further calls that go to the stock nvptx plugin unchanged.
#include "runtime-stubs/adapters/libgomp/Forward.h"

#include <cstddef>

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

WARPSTACK_FORWARD(bool, page_locked_host_alloc, (void **memory, size_t bytes),
                  (memory, bytes))
WARPSTACK_FORWARD(bool, page_locked_host_free, (void *memory), (memory))
