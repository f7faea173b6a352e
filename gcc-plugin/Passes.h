// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's work on the symbol table and on GIMPLE.
#pragma once

#include <span>
#include <string_view>

struct function;

namespace warpstack::gcc {

/// Keeps the alignments that the program asks for. Call it before any is read.
void keepAlignments();

/// Gives each alias the name of its target, so that none has to be defined.
void resolveAliases();

/// Puts `prefix` before each of these names that the unit does not define.
void redirectFunctions(std::span<const std::string_view> names,
                       const char *prefix);

/// Keeps an archive's variables out of the table that must match the host's.
void forgetOffloadVariables();

// Each of these returns GCC's TODO flags.

/// Removes the cleanups and handlers that only an exception could reach.
unsigned removeExceptionPaths(function *body);

/// Replaces the calls by which the C++ headers report failure.
unsigned abortInsteadOfThrowing(function *body);

/// Leaves -fstack-protector to the host. The device's libraries cannot link it.
unsigned removeStackProtector(function *body);

/// Makes calls pass and return an empty class as they do any other.
unsigned passEmptyClassesAsOthers(function *body);

/// Aligns a structure that is passed by value as the stores to it assume.
unsigned alignSmallStructures(function *body);

/// Makes va_arg and va_copy work on the device's kind of list.
unsigned retypeArgumentLists(function *body);

/// Gives newlib's vsnprintf and its kin the list, and not its address.
unsigned passArgumentListsByValue(function *body);

/// Moves Fortran's automatic arrays and array temporaries from the heap to the
/// stack.
unsigned moveFortranArrays(function *body);

/// For nvptx: declares libgfortran's functions with all that calls pass them.
unsigned completeFortranDeclarations(function *body);

/// Gives each lane of a simd loop its own copy of the loop's local variables.
unsigned separateLaneVariables(function *body);

/// Keeps each alloca in a simd loop from becoming an array of the warp's.
unsigned hideLaneAllocaSizes(function *body);

/// Gives each lane its own place for the results that come through memory.
unsigned separateLaneResults(function *body);

/// For nvptx: makes room for each local that is aligned to more than 1 KiB.
unsigned placeOverAlignedVariables(function *body);

/// Keeps the rounding of an absurd alloca size from wrapping to a small one.
unsigned limitAllocaSizes(function *body);

/// For amdgcn: marks the place where each alloca is to be checked.
unsigned markAllocations(function *body);

} // namespace warpstack::gcc
