// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the process's open streams from other pointers, and follows none.
#pragma once

#include <cstdio>

// glibc's list of open streams. It exports these, and has no header for them.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
void _IO_list_lock();
void _IO_list_unlock();
void *_IO_iter_begin();
void *_IO_iter_end();
void *_IO_iter_next(void *iterator);
FILE *_IO_iter_file(void *iterator);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
}

namespace warpstack::files {

/// While this lives, no stream is opened or closed.
class OpenStreams {
public:
  OpenStreams() { _IO_list_lock(); }
  OpenStreams(const OpenStreams &) = delete;
  ~OpenStreams() { _IO_list_unlock(); }

  bool contains(const void *pointer) const {
    for (void *next = _IO_iter_begin(); next != _IO_iter_end();
         next = _IO_iter_next(next))
      if (_IO_iter_file(next) == pointer)
        return true;
    return false;
  }
};

} // namespace warpstack::files
