// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A stream can be put in capture mode, and the calls that spoil a capture do.
// But it refuses launches, and yields no graph.
#include "cuda/Driver.h"

using namespace gpusim::cuda;

void Driver::refuseDuringCapture() {
  const ThreadState &thread = ThreadState::get();
  bool isSafe = true;
  for (auto &[stream, capture] : captures) {
    bool isGlobal = capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                    thread.captureMode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    bool isOwn = capture.thread == &thread &&
                 capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
                 thread.captureMode != CU_STREAM_CAPTURE_MODE_RELAXED;
    if (isGlobal || isOwn) {
      capture.isSpoiled = true;
      isSafe = false;
    }
  }
  require(isSafe, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
  return enter([&](Driver &driver) {
    require(&driver.stream(stream) == stream,
            CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    require(
        driver.captures.insert({stream, {mode, &ThreadState::get()}}).second);
  });
}

CUresult cuStreamEndCapture(CUstream stream, void **graph) {
  return enter([&](Driver &driver) {
    out(graph) = nullptr;
    auto ended = driver.captures.extract(stream);
    require(!ended.empty());
    throw Failure{ended.mapped().isSpoiled
                      ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                      : CUDA_ERROR_NOT_SUPPORTED};
  });
}

CUresult cuStreamIsCapturing(CUstream stream, int *status) {
  return enter([&](Driver &driver) {
    auto found = driver.captures.find(stream);
    out(status) = found == driver.captures.end() ? 0
                  : found->second.isSpoiled      ? 2
                                                 : 1;
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return enter(
      [&](Driver &) { std::swap(out(mode), ThreadState::get().captureMode); });
}
