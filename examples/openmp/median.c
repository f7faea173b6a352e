// usage: median RADIUS
// A median filter whose radius is chosen at run time, so each thread needs a
// window of variable length. Stock Clang refuses it for NVPTX.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { Count = 256 };

static int median(const int *centre, int radius) {
  int window[2 * radius + 1];
  for (int filled = 0; filled <= 2 * radius; filled++) {
    int value = centre[filled - radius];
    int at = filled;
    for (; at > 0 && window[at - 1] > value; at--)
      window[at] = window[at - 1];
    window[at] = value;
  }
  return window[radius];
}

int main(int argc, char **argv) {
  int radius = argc > 1 ? atoi(argv[1]) : 20;
  int length = Count + 2 * radius, spikes = 0, onHost = 0;
  int *signal = malloc(length * sizeof *signal);
  for (int i = 0; i < length; i++)
    signal[i] = i % 10 == 5 ? -1 : i;

#pragma omp target teams distribute parallel for map(to : signal[ : length])   \
    reduction(+ : spikes, onHost)
  for (int i = radius; i < radius + Count; i++) {
    spikes += median(signal + i, radius) < 0;
    onHost += omp_is_initial_device();
  }

  printf("filtered %d samples on the %s: %d spikes left\n", Count,
         onHost ? "host" : "device", spikes);
  free(signal);
  return spikes != 0;
}
