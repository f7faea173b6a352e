// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands in front of one of the simulator's libraries, logs each call, and
// fails those that the environment names:
//
//   FAULT_LOG=FILE     gets a line for each call: its name, status and caller
//   FAULT_CALL=NAME    with FAULT_COUNT=N, the Nth call of NAME fails
//   FAULT_STATUS=N     with this status
//   FAULT_LASTS=1      and so does every call after it
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

namespace {

const char *setting(const char *name) {
  const char *text = std::getenv(name);
  return text ? text : "0";
}

void *findReal(const char *name) {
  static void *library = dlopen(REAL_LIBRARY, RTLD_NOW);
  return dlsym(library, name);
}

bool mustFail(const char *name) {
  static const char *chosen = setting("FAULT_CALL");
  static const bool lasts = std::atoi(setting("FAULT_LASTS"));
  static std::atomic<int> left = std::atoi(setting("FAULT_COUNT"));
  static std::atomic<bool> hasFailed;
  if (std::strcmp(name, chosen) == 0 && --left == 0)
    return hasFailed = true;
  return lasts && hasFailed;
}

template <typename... Words>
int intercept(const char *name, void *real, void *caller, Words... words) {
  static const int log =
      open(setting("FAULT_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
  static const int failure = std::atoi(setting("FAULT_STATUS"));
  bool fails = mustFail(name);
  int status =
      fails ? failure : reinterpret_cast<int (*)(Words...)>(real)(words...);
  Dl_info from = {};
  dladdr(caller, &from);
  char line[512];
  (void)!write(log, line,
               std::snprintf(line, sizeof line, "%s %s %s\n", name,
                             fails    ? "injected"
                             : status ? "failed"
                                      : "succeeded",
                             basename(from.dli_fname)));
  return status;
}

} // namespace

// Every parameter of either interface takes one word, and none has more than
// these. Passing too many does no harm.
#define INTERCEPT(name)                                                        \
  extern "C" [[gnu::visibility("default")]] int name(                          \
      long a, long b, long c, long d, long e, long f, long g, long h, long i,  \
      long j, long k) {                                                        \
    static void *real = findReal(#name);                                       \
    return intercept(#name, real, __builtin_return_address(0), a, b, c, d, e,  \
                     f, g, h, i, j, k);                                        \
  }

#define FORWARD(name)                                                          \
  extern "C" [[gnu::visibility("default")]] long name(long a, long b, long c,  \
                                                      long d, long e) {        \
    static void *real = findReal(#name);                                       \
    return reinterpret_cast<decltype(&(name))>(real)(a, b, c, d, e);           \
  }

#include CALLS
