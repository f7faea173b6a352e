// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Answers device code's questions about the environment and the time.
#pragma once

#include "runtime-stubs/host/files/Backend.h"

#include <chrono>
#include <ctime>
#include <map>
#include <string>

namespace warpstack::files {

class ProcessFacts {
public:
  /// The device reads `texts`, which must start as zeros.
  explicit ProcessFacts(std::span<char> texts) : texts(texts) {}

  static bool answers(FileOperation operation) {
    return operation >= FileOperation::ReadClock &&
           operation <= FileOperation::FormatTime;
  }
  int64_t perform(const FileRequest &request, std::span<char> data);

private:
  int64_t readClock(uint32_t clock) const;
  int64_t keep(const char *text);
  int64_t giveTime(const std::tm &time, std::span<char> data);
  int64_t formatTime(const FileRequest &request, std::span<char> data) const;

  const std::span<char> texts;
  /// No text is at zero.
  size_t usedBytes = 1;
  std::map<std::string, int64_t, std::less<>> offsets;
  const std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
};

} // namespace warpstack::files
