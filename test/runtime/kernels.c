#define KERNEL __attribute__((nvptx_kernel)) void

static unsigned blockNumber(void) {
  return __nvvm_read_ptx_sreg_ctaid_x() +
         __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ctaid_y();
}

static unsigned threadNumber(void) {
  return __nvvm_read_ptx_sreg_tid_x() +
         __nvvm_read_ptx_sreg_ntid_x() *
             (__nvvm_read_ptx_sreg_tid_y() +
              __nvvm_read_ptx_sreg_ntid_y() * __nvvm_read_ptx_sreg_tid_z());
}

// Counts the threads whose array changed under them. Odd threads return early.
KERNEL findClashes(int *clashes, int words) {
  if (threadNumber() % 2)
    return;
  unsigned mark = blockNumber() * 1024 + threadNumber();
  volatile unsigned array[words];
  for (int i = 0; i < words; i++)
    array[i] = mark;
  for (int i = 0; i < words; i++)
    if (array[i] != mark)
      __nvvm_atom_add_gen_i(clashes, 1);
}

// Thread 5 fills ever larger arrays, until one does not fit.
KERNEL growForever(void) {
  for (int bytes = 1; threadNumber() == 5; bytes += 7) {
    volatile char array[bytes];
    for (int i = 0; i < bytes; i++)
      array[i] = 0;
  }
}

// Stores where its array is, then waits until *release is set.
KERNEL holdStack(volatile char **where, volatile int *release, int bytes) {
  char array[bytes];
  *where = array;
  while (!*release) {
  }
}

KERNEL plain(int *out, int value) { *out = value; }
