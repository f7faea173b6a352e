// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h's ArgumentCursor, where va_arg works.
#pragma once

#include <stdarg.h>

namespace warpstack::device {

class ArgumentCursor {
public:
  explicit ArgumentCursor(va_list from) { va_copy(list, from); }
  ArgumentCursor(const ArgumentCursor &) = delete;
  ~ArgumentCursor() { va_end(list); }

  ArgumentCursor &operator=(const ArgumentCursor &other) {
    if (this != &other) {
      va_end(list);
      va_copy(list, other.list);
    }
    return *this;
  }

  template <typename T>
  T next() {
    return va_arg(list, T);
  }

private:
  mutable va_list list;
};

} // namespace warpstack::device
