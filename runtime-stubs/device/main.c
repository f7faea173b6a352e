// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `warpstack cc --main-on-device` adds to a program. The host starts here,
// and runs the program's own `main` in one thread of the device.
// entry-abi/WholePrograms.h says how the plugins join the two.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((used, noinline))

#pragma omp declare target
// Weak, since only the device has them.
__attribute__((weak)) int __warpstack_main(int count, char **arguments,
                                           char **environment);
__attribute__((weak)) void __warpstack_run_constructors(void);
__attribute__((weak)) void __warpstack_run_destructors(void);

/// It has one of the two functions.
struct Handler {
  void (*plain)(void);
  void (*destroy)(void *);
  void *object;
  struct Handler *older;
};
static struct Handler *newest;
static int isEnding;
__attribute__((used)) char **__warpstack_program_environ;

static int addHandler(struct Handler handler) {
  struct Handler *added = malloc(sizeof handler);
  if (!added)
    return -1;
  *added = handler;
  added->older = __atomic_exchange_n(&newest, added, __ATOMIC_RELAXED);
  return 0;
}

KEPT int __warpstack_program_atexit(void (*function)(void)) {
  return addHandler((struct Handler){.plain = function});
}

KEPT int __warpstack_program___cxa_atexit(void (*destroy)(void *), void *object,
                                          void *library) {
  (void)library;
  return addHandler((struct Handler){.destroy = destroy, .object = object});
}

static void endProgram(void) {
  if (__atomic_exchange_n(&isEnding, 1, __ATOMIC_RELAXED))
    return;
  for (struct Handler *handler; (handler = newest);) {
    newest = handler->older;
    if (handler->plain)
      handler->plain();
    else
      handler->destroy(handler->object);
  }
  __warpstack_run_destructors();
}

KEPT __attribute__((noreturn)) void __warpstack_program_exit(int status) {
  endProgram();
  exit(status);
}

/// `texts` has the arguments and then the environment, each with its NUL.
static int runProgram(char *texts, char **lists, int arguments, int variables) {
  for (int index = 0; index <= arguments + variables; index++) {
    if (index == arguments)
      continue;
    lists[index] = texts;
    while (*texts++)
      ;
  }
  __warpstack_program_environ = lists + arguments + 1;
  __warpstack_run_constructors();
  int status = __warpstack_main(arguments, lists, __warpstack_program_environ);
  endProgram();
  return status;
}
#pragma omp end declare target

/// Gives the number of texts.
static int writeList(FILE *stream, char **list) {
  int count = 0;
  for (; list[count]; count++)
    fwrite(list[count], 1, strlen(list[count]) + 1, stream);
  return count;
}

int __wrap_main(int count, char **arguments, char **environment) {
  char *texts = NULL;
  size_t bytes = 0;
  FILE *stream = open_memstream(&texts, &bytes);
  if (!stream)
    abort();
  writeList(stream, arguments);
  int variables = writeList(stream, environment);
  int entries = count + variables + 2, status = 0, isOnHost = 0;
  char **lists = calloc(entries, sizeof *lists);
  if (fclose(stream) != 0 || !lists)
    abort();

#pragma omp target map(to : texts[0 : bytes], lists[0 : entries])              \
    map(status, isOnHost)
  if (omp_is_initial_device())
    isOnHost = 1;
  else
    status = runProgram(texts, lists, count, variables);

  free(lists);
  free(texts);
  if (!isOnHost)
    return status;
  fputs("warpstack: this program was built with --main-on-device, and there is "
        "no device for it\n",
        stderr);
  return EXIT_FAILURE;
}
