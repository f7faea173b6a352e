// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each MPI rank recurses on the device, and rank 0 adds the results up.
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static long triangle(long n) { return n ? n + triangle(n - 1) : 0; }

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long mine = 0, sum = 0;
#pragma omp target map(from : mine)
  mine = omp_is_initial_device() ? 0 : triangle(1000L * (rank + 1));
  MPI_Reduce(&mine, &sum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("the devices found %ld\n", sum);
  return MPI_Finalize();
}
