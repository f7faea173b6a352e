// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Mathematical functions for the lanes of a simd loop.
//
// OpenMP's build of the libraries has one stack pointer for a warp. Lanes that
// go different ways inside `sin` would move it under each other. OpenACC's
// build of the same code keeps its frames in local memory, so the unit gets
// private copies from there.
#pragma once

#include "gcc-plugin/nvptx/libraries/Archives.h"

#include <set>

namespace warpstack::gcc::nvptx {

class LaneCopies {
public:
  explicit LaneCopies(const std::string &libraryFolder)
      : archives(libraryFolder) {}

  /// Copies the function and all that it needs. Gives the copy's name, or "" if
  /// there is nothing to copy from.
  std::string add(std::string_view function);

  std::string definitions() const { return declarations + bodies; }

private:
  std::string add(const Definition &definition);
  std::string renamed(const Definition &definition);

  Archives archives;
  std::set<const Definition *> added;
  std::string declarations;
  std::string bodies;
};

} // namespace warpstack::gcc::nvptx
