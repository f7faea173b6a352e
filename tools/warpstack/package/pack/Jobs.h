// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `pack` must do to each source: one job for each record that it writes.
#pragma once

#include "tools/warpstack/package/pack/Sources.h"

namespace warpstack::package {

struct CompileOptions {
  std::vector<std::string> archs;
  /// For NVIDIA: Ptx, Cubin or Fatbin.
  Format emit = Format::Ptx;
  bool usePlugin = true;
  std::string cudaRoot;
  /// Zero for one on each core.
  unsigned threads = 0;
};

struct Job {
  const Source *source;
  /// Empty to take the source's own.
  std::string arch{};
  bool compiles = false;

  /// Once the job has run, if it compiles.
  std::unique_ptr<Storage> storage{};
  std::unique_ptr<Image> compiled{};

  const Image &image() const { return compiled ? *compiled : source->image; }
  llvm::StringRef label() const {
    return arch.empty() ? image().labelledArch() : llvm::StringRef(arch);
  }
};

/// In the order of the sources, and for each in the order of the architectures.
llvm::Expected<std::vector<Job>> planJobs(llvm::ArrayRef<Source> sources,
                                          const CompileOptions &options);

/// Compiles in parallel, and checks each image against its row's symbols. Of
/// several failures it gives the first in the jobs' order.
llvm::Error runJobs(llvm::MutableArrayRef<Job> jobs,
                    const CompileOptions &options);

} // namespace warpstack::package
