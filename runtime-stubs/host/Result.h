// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Errors as values. The runtime lives in other people's processes, so it
// neither throws nor exits.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace warpstack {

enum class FailureKind {
  InvalidArgument,
  NoDevice,
  NotFound,
  Incompatible,
  OutOfMemory,
  StackOverflow,
  Driver,
};

/// Device code has called `exit`, or has come to a STOP.
struct ExitRequest {
  int status;
  /// For stderr.
  std::string words;
};

struct Failure {
  FailureKind kind;
  std::string message;
  /// The driver's own status, for adapters that must pass it on, or zero.
  int driverCode = 0;
  std::optional<ExitRequest> exit = std::nullopt;

  /// The same error, prefixed with what was being done.
  Failure within(const std::string &context) const {
    return {kind, context + ": " + message, driverCode, exit};
  }
};

template <typename T>
class [[nodiscard]] Result {
public:
  Result(T value) : state(std::move(value)) {}
  Result(Failure error) : state(std::move(error)) {}

  explicit operator bool() const { return state.index() == 0; }
  T &operator*() { return std::get<0>(state); }
  const T &operator*() const { return std::get<0>(state); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const Failure &error() const { return std::get<1>(state); }

private:
  std::variant<T, Failure> state;
};

/// Success, or an error.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(Failure error) : failure(std::move(error)) {}

  explicit operator bool() const { return !failure; }
  const Failure &error() const { return *failure; }

private:
  std::optional<Failure> failure;
};

} // namespace warpstack

/// Returns the error of a Status or Result from the enclosing function.
#define WARPSTACK_TRY(expression)                                              \
  do {                                                                         \
    if (const auto &outcome = (expression); !outcome)                          \
      return outcome.error();                                                  \
  } while (false)
