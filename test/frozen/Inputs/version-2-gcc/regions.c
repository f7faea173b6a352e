// What the files beside this one were made from, with MARK=2. A program that
// prints that mark has therefore run them, and not code compiled since.
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
static __attribute__((noinline)) int descend(int id, int depth) {
  volatile int array[1 + id % 5];
  array[id % 5] = id;
  return depth ? descend(id + 1, depth - 1) + array[id % 5] - id : id;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int depth = atoi(argv[1]), out[12], mark = 0;
#pragma omp target teams distribute parallel for map(from : out)
  for (int id = 0; id < 12; id++)
    out[id] = descend(id, depth);
  for (int id = 0; id < 12; id++)
    if (out[id] != id + depth)
      return 1;

#pragma omp target map(from : mark)
  {
    volatile int frame[1024];
    frame[depth] = MARK;
    mark = frame[depth];
  }
  printf("mark %d\n", mark);
}
