// A median filter whose radius is chosen at run time, so each thread needs a
// window of variable length. Stock Clang refuses it for NVPTX.

__attribute__((nvptx_kernel)) void median(const int *in, int *out, int count,
                                          int radius) {
  int index = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() +
              __nvvm_read_ptx_sreg_tid_x();
  if (index >= count)
    return;

  int window[2 * radius + 1];
  for (int filled = 0; filled <= 2 * radius; filled++) {
    int from = index + filled - radius;
    int value = in[from < 0 ? 0 : from >= count ? count - 1 : from];
    int at = filled;
    for (; at > 0 && window[at - 1] > value; at--)
      window[at] = window[at - 1];
    window[at] = value;
  }
  out[index] = window[radius];
}
