// For launch.c.
#include <warpstack/stdio.h>

#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel)) void
#else
#define KERNEL __attribute__((amdgpu_kernel)) void
#endif

KERNEL writeSum(int *sum, int count) {
  volatile int array[count];
  for (int i = 0; i < count; i++)
    array[i] = i;
  int total = 0;
  for (int i = 0; i < count; i++)
    total += array[i];
  *sum = total;
}

KERNEL writeForever(void) {
  FILE *file = gpu_fopen("forever", "w");
  while (gpu_fputs("0123456789", file) >= 0 && gpu_fflush(file) == 0) {
  }
}

KERNEL writeNote(void) { gpu_fputs("note", gpu_fopen("note", "w")); }
