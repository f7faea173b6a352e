// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/pack/Jobs.h"

#include "tools/warpstack/package/Output.h"
#include "tools/warpstack/package/pack/Compile.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ThreadPool.h"

#include <atomic>
#include <mutex>

using namespace llvm;

namespace warpstack::package {
namespace {

/// One line that rewrites itself, and nothing at all off a terminal.
class Progress {
public:
  explicit Progress(size_t total) : total(total) { show(); }
  Progress(const Progress &) = delete;
  ~Progress() {
    if (visible)
      errs() << "\r\033[K";
  }

  void advance() {
    std::lock_guard lock(mutex);
    ++done;
    show();
  }

private:
  void show() const {
    if (visible)
      errs() << ("\rCompiled " + Twine(done) + " of " + Twine(total)).str();
  }

  const bool visible = errs().is_displayed();
  const size_t total;
  size_t done = 0;
  std::mutex mutex;
};

Error compile(Job &job, const CompileOptions &options) {
  Expected<std::string> bytes =
      compileImage(job.source->image, job.arch, options);
  if (!bytes)
    return bytes.takeError();
  job.storage = std::make_unique<Storage>();
  job.compiled = std::make_unique<Image>();
  return describeImage(job.storage->copy(*bytes), *job.storage)
      .moveInto(*job.compiled);
}

Error compileAll(ArrayRef<Job *> jobs, const CompileOptions &options) {
  Progress progress(jobs.size());
  std::vector<std::string> failures(jobs.size());
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  // Jobs start in order and none is abandoned, so the first that would fail
  // always runs, and the message does not depend on timing.
  auto work = [&] {
    for (size_t i = 0; !failed && (i = next++) < jobs.size();
         progress.advance()) {
      Error error = checkInterrupt();
      if (!error)
        error = compile(*jobs[i], options);
      if (error)
        failed = true;
      failures[i] = toString(std::move(error));
    }
  };
  DefaultThreadPool pool(hardware_concurrency(options.threads));
  for (size_t i = 0;
       i < std::min<size_t>(pool.getMaxConcurrency(), jobs.size()); ++i)
    pool.async(work);
  pool.wait();

  if (Error error = checkInterrupt())
    return error;
  for (auto [job, failure] : zip(jobs, failures))
    if (!failure.empty())
      return createStringError(job->source->place +
                               (job->arch.empty() ? "" : ", for " + job->arch) +
                               ": " + failure);
  return Error::success();
}

Error checkSymbols(const Job &job) {
  if (!job.source->symbols || !job.image().unreadReason.empty())
    return Error::success();
  if (job.source->symbols->empty() && !job.image().kernels.empty())
    return createStringError(job.source->place +
                             ": the row's symbols are empty, which would hide "
                             "every kernel from the loader");
  DenseSet<StringRef> present;
  for (const KernelInfo &kernel : job.image().kernels)
    present.insert(kernel.name);
  for (const std::string &name : *job.source->symbols)
    if (!present.contains(name))
      return createStringError(job.source->place + ": it has no kernel '" +
                               name + "', which the row's symbols list");
  return Error::success();
}

} // namespace

Error runJobs(MutableArrayRef<Job> jobs, const CompileOptions &options) {
  std::vector<Job *> compiling;
  for (Job &job : jobs)
    if (job.compiles)
      compiling.push_back(&job);
  if (!compiling.empty())
    if (Error error = compileAll(compiling, options))
      return error;
  for (const Job &job : jobs)
    if (Error error = checkSymbols(job))
      return error;
  return Error::success();
}

} // namespace warpstack::package
