// usage: growth WORKLOAD REPEATS
// inside  a loop whose call has room in its segment
// edge    the same loop, where the call needs the next segment on every trip
// skewed  a full launch in which 8 threads use 6 MiB, and the others 100 bytes
#include <stdlib.h>
#include <string.h>

#pragma omp declare target
__attribute__((noinline)) int withFrame(int index) {
  volatile int frame[16384];
  frame[index] = index;
  return frame[index];
}

__attribute__((noinline)) int withArray(long bytes) {
  volatile char array[bytes];
  return array[0] = array[bytes - 1] = 1;
}
#pragma omp end declare target

// What a lone thread's slice has beyond its known bytes.
#ifdef __clang__
enum { Headroom = 1 << 20 };
#else
enum { Headroom = 128 << 10 };
#endif

static void loop(long taken, int repeats) {
#pragma omp target teams num_teams(1) thread_limit(1)
  {
    volatile char *ballast = __builtin_alloca(taken);
#pragma clang loop unroll(disable)
    for (int i = 0; i < repeats; i++)
      ballast[0] = withFrame(i % 16);
  }
}

static void skewed(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 108 * 2048; i++)
    withArray(i % 27648 == 9 ? 6 << 20 : 100);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  if (strcmp(argv[1], "skewed") == 0)
    skewed();
  else
    loop(strcmp(argv[1], "edge") == 0 ? Headroom + 32768 : 16, atoi(argv[2]));
}
