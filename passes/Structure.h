// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Does the structuring of AMD's back end early, to leave no condition
// undefined.
//
// The structurizer carries a branch's condition past the paths that do not need
// it as a phi with undefined inputs. In a large loop whose lanes diverge, LLVM
// 19 makes wrong code of those, and right code once they are constants. On a
// function that is structured already it has few to add.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

void structureControlFlow(llvm::Function &function);

} // namespace warpstack
