// usage: program MODE [PATH]
// The OpenMP program that meets each fault. It is one program, since linking
// the file library is most of the tests' time.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RecordBytes = 1000, HostThreads = 3 };

#pragma omp declare target
static __attribute__((noinline)) int sumBelow(int count) {
  volatile int array[count];
  for (int i = 0; i < count; i += 1 + count / 16)
    array[i] = i;
  int total = 0;
  for (int i = 0; i < count; i += 1 + count / 16)
    total += array[i];
  return total;
}

// Gives errno. Each record that has been acknowledged prints a dot.
static int writeRecords(const char *path, int count) {
  FILE *file = fopen(path, "w");
  char record[RecordBytes];
  for (int number = 0; file && number < count; number++) {
    for (int i = 0; i < RecordBytes; i += 4)
      __builtin_memcpy(record + i, &number, 4);
    if (fwrite(record, RecordBytes, 1, file) != 1 || fflush(file) != 0)
      break;
    if (write(STDOUT_FILENO, ".", 1) != 1)
      break;
  }
  return errno;
}
#pragma omp end declare target

static void writeOnDevice(const char *name, int count) {
  int error = 0;
#pragma omp target map(to : name[ : strlen(name) + 1]) map(from : error)
  error = omp_is_initial_device() ? ENODEV : writeRecords(name, count);
  fprintf(stderr, "stopped: %s\n", strerror(error));
}

static void *writeForAWhile(void *unused) {
#pragma omp target
  writeRecords("data", omp_is_initial_device() ? 0 : 200);
  return unused;
}

// Only the runtime's own flush can write this.
static void leaveOpen(const char *name) {
#pragma omp target map(to : name[ : strlen(name) + 1])
  if (!omp_is_initial_device())
    fputs("note", fopen(name, "w"));
}

static void crash(long address) {
#pragma omp target
  if (!omp_is_initial_device()) {
    fputs("note", fopen("note", "w"));
    *(volatile int *)address = 0;
  }
}

static int sumOnTeams(int count) {
  int sums[80];
#pragma omp target teams distribute parallel for num_teams(2) map(from : sums)
  for (int i = 0; i < 80; i++)
    sums[i] = omp_is_initial_device() ? -1 : sumBelow(count);
  for (int i = 1; i < 80; i++)
    if (sums[i] != sums[0])
      return -2;
  return sums[0];
}

static void *overflow(void *unused) {
  printf("survived: %d\n", sumOnTeams(100 << 20));
  return unused;
}

static void printThreadCount(void) {
  int count = 0;
  DIR *threads = opendir("/proc/self/task");
  while (readdir(threads))
    count++;
  closedir(threads);
  printf("%d\n", count);
}

static int failAfterRecovering(void) {
  sumOnTeams(1);
  atexit(printThreadCount);
  if (omp_target_alloc(1UL << 50, 0) || sumOnTeams(10) != 45)
    return 1;
  printThreadCount();
  return 7;
}

int main(int argc, char **argv) {
  const char *mode = argv[1];
  pthread_t threads[HostThreads];
  if (strcmp(mode, "sum") == 0) {
    leaveOpen("note");
    printf("%d\n", sumOnTeams(10));
  } else if (strcmp(mode, "leave") == 0) {
    leaveOpen(argv[2]);
  } else if (strcmp(mode, "write") == 0) {
    writeOnDevice(argv[2], 1 << 20);
  } else if (strcmp(mode, "overflow") == 0) {
    leaveOpen("note");
    for (int i = 0; i < HostThreads; i++)
      pthread_create(&threads[i], NULL, overflow, NULL);
    for (int i = 0; i < HostThreads; i++)
      pthread_join(threads[i], NULL);
  } else if (strcmp(mode, "crash") == 0) {
    crash(64);
  } else if (strcmp(mode, "recover") == 0) {
    return failAfterRecovering();
  } else if (strcmp(mode, "abandon") == 0) {
    struct stat status;
    pthread_create(threads, NULL, writeForAWhile, NULL);
    pthread_detach(threads[0]);
    while (stat("data", &status) || status.st_size < 5 * RecordBytes)
      sched_yield();
    return 7;
  }
  return 0;
}
