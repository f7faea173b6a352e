// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Registers the program's image as a later mkoffload would.
void __real_GOMP_offload_register_ver(unsigned, void *, int, void *);

void __wrap_GOMP_offload_register_ver(unsigned version, void *table, int type,
                                      void *image) {
  __real_GOMP_offload_register_ver(version + 1, table, type, image);
}
