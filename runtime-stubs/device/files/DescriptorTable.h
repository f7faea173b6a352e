// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The three kinds of descriptor that entry-abi/FileService.h lays out: where
// each is, what guards it, and which are free.
#pragma once

#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device {

using abi::Descriptor;

inline bool hasBorrowers() {
  return fileService().size >= sizeof(abi::FileServiceBlock);
}

/// Whether the descriptor stands for a stream that host code opened.
inline bool isBorrower(const Descriptor &file) {
  return file.handle > abi::LentHandles;
}

inline uint32_t firstSpare() {
  return fileService().descriptorCount + abi::Borrowers;
}

inline Descriptor *firstDescriptor() {
  return at<Descriptor>(fileService().descriptors);
}

inline bool isSpare(const Descriptor &file) {
  return reinterpret_cast<uint64_t>(&file) - fileService().descriptors >=
         firstSpare() * sizeof file;
}

/// Another thread may have set `spares` since this one last took a lock.
inline Descriptor &descriptorAt(uint32_t number) {
  return number < firstSpare()
             ? firstDescriptor()[number]
             : at<abi::SpareDescriptor>(
                   shared(fileService().spares))[number - firstSpare()]
                   .file;
}

inline uint32_t numberOf(const Descriptor &file) {
  return isSpare(file) ? firstSpare() + (reinterpret_cast<uint64_t>(&file) -
                                         shared(fileService().spares)) /
                                            sizeof(abi::SpareDescriptor)
                       : &file - firstDescriptor();
}

/// Has the host make it, if there is none yet.
bool hasAnnex();

/// The descriptor whose lock and workspace serve `file`.
Descriptor &guardianOf(const Descriptor &file);

inline uint32_t &lockOf(const Descriptor &file) {
  return guardianOf(file).lock;
}

char *workspaceOf(const Descriptor &file);

/// No descriptor from this number on has ever been used.
uint32_t endOfDescriptors();

/// Gives a free descriptor or null: the lowest, unless spare ones are in use.
Descriptor *takeDescriptor();
void freeDescriptor(Descriptor &file);

} // namespace warpstack::device
