// What the files beside this one were made from. Each kernel's arguments are
// the same, and out[] has an int for each of 70 blocks of 3 threads.
#include <warpstack/stdio.h>

#ifdef __AMDGPU__
#define KERNEL __attribute__((amdgpu_kernel)) void
#define ID                                                                     \
  (__builtin_amdgcn_workgroup_id_x() * 3 + __builtin_amdgcn_workitem_id_x())
#else
#define KERNEL __attribute__((nvptx_kernel)) void
#define ID (__nvvm_read_ptx_sreg_ctaid_x() * 3 + __nvvm_read_ptx_sreg_tid_x())
#endif

#ifdef FILES
KERNEL note(int *out, int depth) {
  if (ID == 0)
    gpu_fputs("frozen\n", gpu_fopen("note", "w"));
  out[ID] = ID + depth;
}
#else
static int descend(int id, int depth) {
  volatile int array[1 + id % 5];
  array[id % 5] = id;
  return depth ? descend(id + 1, depth - 1) + array[id % 5] - id : id;
}

KERNEL unbounded(int *out, int depth) { out[ID] = descend(ID, depth); }

KERNEL bounded(int *out, int depth) {
  volatile int frame[1024];
  frame[ID] = ID;
  out[ID] = frame[ID] + depth;
}

KERNEL plain(int *out, int depth) { out[ID] = ID + depth; }
#endif
