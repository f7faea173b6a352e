// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp runs an image's constructors and destructors through an entry of its
// own, where no check would find its limit and no file call its service. So the
// program's own become kernels, which the adapter launches.
#pragma once

namespace warpstack::gcc {

void defineConstructorKernels();

} // namespace warpstack::gcc
