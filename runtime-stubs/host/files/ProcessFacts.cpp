// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/ProcessFacts.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpstack::files {
namespace {

static_assert(sizeof(std::tm) == sizeof(abi::CalendarTime) &&
              offsetof(std::tm, tm_zone) == offsetof(abi::CalendarTime, zone));

/// The text that was sent after `skipped` bytes.
std::string textIn(const FileRequest &request, std::span<char> data,
                   size_t skipped) {
  skipped = std::min<size_t>(skipped, request.sendBytes);
  const char *text = data.data() + skipped;
  return {text, strnlen(text, request.sendBytes - skipped)};
}

std::tm timeIn(std::span<char> data) {
  std::tm time = {};
  std::memcpy(&time, data.data(), offsetof(std::tm, tm_zone));
  return time;
}

} // namespace

int64_t ProcessFacts::perform(const FileRequest &request,
                              std::span<char> data) {
  switch (request.operation) {
  case FileOperation::ReadClock:
    return readClock(request.flags);
  case FileOperation::ReadEnvironment:
    return keep(std::getenv(textIn(request, data, 0).c_str()));
  case FileOperation::SplitTime: {
    std::tm time = {};
    std::time_t second = request.offset;
    tzset();
    return (request.flags ? localtime_r : gmtime_r)(&second, &time)
               ? giveTime(time, data)
               : -EOVERFLOW;
  }
  case FileOperation::JoinTime: {
    std::tm time = timeIn(data);
    int64_t second = std::mktime(&time);
    std::memcpy(&data[sizeof time], &second, sizeof second);
    return giveTime(time, data);
  }
  default:
    return formatTime(request, data);
  }
}

int64_t ProcessFacts::readClock(uint32_t clock) const {
  using namespace std::chrono;
  // The host's processor may be idle while a kernel works.
  if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
    return nanoseconds(steady_clock::now() - start).count();
  timespec now = {};
  if (clock > CLOCK_BOOTTIME ||
      clock_gettime(static_cast<clockid_t>(clock), &now))
    return -EINVAL;
  return (seconds(now.tv_sec) + nanoseconds(now.tv_nsec)).count();
}

/// Gives zero for no text.
int64_t ProcessFacts::keep(const char *text) {
  if (!text)
    return 0;
  if (auto known = offsets.find(text); known != offsets.end())
    return known->second;
  size_t bytes = std::strlen(text) + 1;
  if (bytes > texts.size() - usedBytes) {
    std::fprintf(stderr,
                 "warpstack: device code has read more than %zu KiB of "
                 "different values from the environment; getenv gives null\n",
                 texts.size() >> 10);
    return -ENOMEM;
  }
  std::memcpy(&texts[usedBytes], text, bytes);
  return offsets[text] =
             static_cast<int64_t>(std::exchange(usedBytes, usedBytes + bytes));
}

int64_t ProcessFacts::giveTime(const std::tm &time, std::span<char> data) {
  int64_t zone = std::max<int64_t>(keep(time.tm_zone), 0);
  std::memcpy(data.data(), &time, offsetof(std::tm, tm_zone));
  std::memcpy(&data[offsetof(std::tm, tm_zone)], &zone, sizeof zone);
  return 0;
}

int64_t ProcessFacts::formatTime(const FileRequest &request,
                                 std::span<char> data) const {
  std::tm time = timeIn(data);
  uint64_t zone = 0;
  std::memcpy(&zone, &data[offsetof(std::tm, tm_zone)], sizeof zone);
  if (zone && zone < usedBytes)
    time.tm_zone = &texts[zone];
  std::string format = textIn(request, data, sizeof time);
  return static_cast<int64_t>(
      std::strftime(data.data(), request.receiveBytes, format.c_str(), &time));
}

} // namespace warpstack::files
