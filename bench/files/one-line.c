// Launches a kernel that writes a line to a file, or with -DNOTHING one that
// does nothing. Prints the limit of NVIDIA's hardware stack, or zero.
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
#pragma omp target
  {
#ifndef NOTHING
    FILE *file = fopen("/dev/null", "w");
    fprintf(file, "%d %g\n", 1, 2.5);
    fclose(file);
#endif
  }
  size_t bytes = 0;
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  int (*getLimit)(size_t *, int) = driver ? dlsym(driver, "cuCtxGetLimit") : 0;
  if (getLimit)
    getLimit(&bytes, 0);
  printf("%zu\n", bytes);
}
