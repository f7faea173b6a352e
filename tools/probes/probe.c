// What `warpstack doctor` runs: a soft stack in OpenMP, on a device.
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  int count = 99 + argc, sum = 0, onHost = 1;
  // libgomp also numbers the devices that the program has no code for.
  for (int device = 0; onHost && device < omp_get_num_devices(); device++)
#pragma omp target map(tofrom : sum, onHost) device(device)
  {
    volatile int values[count];
    for (int i = 0; i < count; i++)
      values[i] = i;
    sum = 0;
    for (int i = 0; i < count; i++)
      sum += values[i];
    onHost = omp_is_initial_device();
  }
  if (!onHost && sum == 4950)
    return 0;
  puts(onHost ? "The region ran on the host. Is the driver installed?"
              : "The region gave a wrong result.");
  return 1;
}
