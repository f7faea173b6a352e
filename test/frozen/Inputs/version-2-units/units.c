// What the files beside this one were made from: a kernel, and with -DCALLEE
// the function that it calls. Both have an array whose length varies.
#ifdef __AMDGPU__
#define KERNEL __attribute__((amdgpu_kernel)) void
#define ID                                                                     \
  (__builtin_amdgcn_workgroup_id_x() * 3 + __builtin_amdgcn_workitem_id_x())
#else
#define KERNEL __attribute__((nvptx_kernel)) void
#define ID (__nvvm_read_ptx_sreg_ctaid_x() * 3 + __nvvm_read_ptx_sreg_tid_x())
#endif

int add(int id, int depth);

#ifdef CALLEE
int add(int id, int depth) {
  volatile int array[depth + 1];
  array[0] = id;
  array[depth] = depth;
  return array[0] + array[depth];
}
#else
KERNEL across(int *out, int depth) {
  volatile int array[depth + 1];
  array[0] = ID;
  out[ID] = add(ID, depth) + array[0] - ID;
}
#endif
