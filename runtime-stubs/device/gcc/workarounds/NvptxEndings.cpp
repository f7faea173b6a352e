// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `exit` and Fortran's STOP. Only a trap ends all of a kernel's threads, so the
// status goes to the host in the fault record.
#include "runtime-stubs/device/Fault.h"

using namespace warpstack::abi;

#pragma omp declare target
/// The plugin defines it in the program's own unit.
extern "C" const LaunchBlock *__warpstack_launch_block();

namespace {

[[noreturn, gnu::flatten, gnu::noipa]] void end(int64_t status,
                                                ExitWords words = NoWords,
                                                const char *text = "",
                                                size_t length = 0) {
  warpstack::device::reportFault(*__warpstack_launch_block(), ExitRequested,
                                 status, words, text, length);
}

} // namespace

extern "C" {

void __warpstack_ending_exit(int status) { end(status); }
void __warpstack_ending__exit(int status) { end(status); }
void __warpstack_ending__Exit(int status) { end(status); }

void __warpstack_ending__gfortran_exit_i4(const int32_t *status) {
  end(status ? *status : 0);
}
void __warpstack_ending__gfortran_exit_i8(const int64_t *status) {
  end(status ? *status : 0);
}

void __warpstack_ending__gfortran_stop_numeric(int status, bool quiet) {
  end(status, quiet ? NoWords : StopAndStatus);
}
void __warpstack_ending__gfortran_stop_string(const char *text, size_t length,
                                              bool quiet) {
  end(0, quiet || !text ? NoWords : StopAndText, text, length);
}
void __warpstack_ending__gfortran_error_stop_numeric(int status, bool quiet) {
  end(status, quiet ? NoWords : ErrorStopAndStatus);
}
void __warpstack_ending__gfortran_error_stop_string(const char *text,
                                                    size_t length, bool quiet) {
  end(1, quiet ? NoWords : ErrorStopAndText, text, length);
}

} // extern "C"
#pragma omp end declare target
