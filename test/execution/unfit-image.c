// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A GPU that none of the program's images fits is named once, with the remedy.
//
// RUN: %cc -O2 %s -o %t
// DEFINE: %{gpus} =
// DEFINE: %{remedy} =
// DEFINE: %{run} = %run -- env -u OMP_TARGET_OFFLOAD GPUSIM_DEVICES=%{gpus}
// DEFINE: %{warns} = (%{run} %t || true) 2>&1 | grep warpstack: > %t.out && \
// DEFINE:   count 1 < %t.out && grep -e 'no image .* fits.* %{remedy}$' %t.out
//
// Another GPU of the same vendor's. GCC's PTX suits later ones.
// REDEFINE: %{gpus} = %another-nvidia
// REDEFINE: %{remedy} = --offload-arch=%another-nvidia
// RUN: %if clang && nvptx %{ %{warns} %}
// RUN: %if gcc && nvptx %{ %{run} %t 2>&1 | count 0 %}
// REDEFINE: %{gpus} = gfx906
// REDEFINE: %{remedy} = --offload-arch=gfx906
// RUN: %if clang %{ %{warns} %}
// REDEFINE: %{gpus} = gfx90a
// REDEFINE: %{remedy} = use Clang, .* --offload-arch=gfx90a
// RUN: %if gcc && !gcc-13+ %{ %{warns} %}
// REDEFINE: %{gpus} = gfx906
// REDEFINE: %{remedy} = -foffload-options=amdgcn-amdhsa=-march=gfx906
// RUN: %if gcc && gcc-13+ %{ %{warns} %}
//
// The other vendor's.
// REDEFINE: %{gpus} = gfx906
// REDEFINE: %{remedy} = -foffload-options=amdgcn-amdhsa=-march=gfx906
// RUN: %if gcc && nvptx %{ %{warns} %}
// REDEFINE: %{gpus} = sm_80
// REDEFINE: %{remedy} = \(--offload-arch=sm_80\|-foffload=nvptx-none\)
// RUN: %if amdgcn %{ %{warns} %}
// RUN: %{run} OMP_TARGET_OFFLOAD=disabled %t 2>&1 | count 0
//
// libomptarget passes over a GPU that is unfit, and libgomp does not.
// REDEFINE: %{gpus} = %another-nvidia,%arch
// RUN: %if clang %{ %{run} %t 2>&1 | count 0 %}
// RUN: %if gcc && amdgcn %{ %{warns} %}
// RUN: %if gcc %{ %{run} OMP_DEFAULT_DEVICE=1 %t 2>&1 | count 0 %}
//
// GCC's images for another processor.
// REDEFINE: %{gpus} = gfx906
// REDEFINE: %{remedy} = -foffload-options=amdgcn-amdhsa=-march=gfx906
// RUN: %if gcc && amdgcn %{ \
// RUN:   warpstack cc %gcc -fopenmp -foffload=amdgcn-amdhsa %s -o %t && \
// RUN:   %{warns} %}
// REDEFINE: %{gpus} = sm_75
// REDEFINE: %{remedy} = -foffload-options=nvptx-none=-march-map=sm_75
// RUN: %if gcc && nvptx %{ \
// RUN:   %cc -O2 -foffload-options=-misa=sm_80 %s -o %t && %{warns} && \
// RUN:   %cc -O2 %{remedy} %s -o %t && %{run} %t 2>&1 | count 0 %}

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int onHost = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  if (onHost && !getenv("OMP_TARGET_OFFLOAD"))
    puts("on the host");
}
