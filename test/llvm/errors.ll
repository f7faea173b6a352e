; What cannot be moved is an error at its line, never a crash.
;
; RUN: split-file %s %t
; RUN: not %lower %t/local.ll 2>&1 | FileCheck %s --check-prefix=LOCAL
; RUN: not %lower %t/setjmp.ll 2>&1 | FileCheck %s --check-prefix=SETJMP
; RUN: not %lower %t/escape.ll 2>&1 | FileCheck %s --check-prefix=ESCAPE
; RUN: not %lower %t/launch.ll 2>&1 | FileCheck %s --check-prefix=LAUNCH
; RUN: not %lower %t/narrow.ll 2>&1 | FileCheck %s --check-prefix=NARROW

; LOCAL: a.c:7:3: in function f {{.*}} cannot move 'array' to the soft stack: it is used as a pointer to local memory
; SETJMP: cannot move 'array' to the soft stack: the function calls setjmp
; ESCAPE: cannot move 'block' to the soft stack: it outlives its function
; LAUNCH: device code cannot call or launch kernel 'child'
; NARROW: warpstack needs 64-bit pointers

;--- local.ll
target triple = "nvptx64-nvidia-cuda"
define void @f(i64 %n) !dbg !3 {
  %array = alloca i8, i64 %n, !dbg !5
  %local = addrspacecast ptr %array to ptr addrspace(5)
  call void @use(ptr addrspace(5) %local)
  ret void
}
declare void @use(ptr addrspace(5))
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 6, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 7, column: 3, scope: !3)

;--- setjmp.ll
target triple = "nvptx64-nvidia-cuda"
declare i32 @setjmp(ptr) returns_twice
define void @f(i64 %n) {
  %array = alloca i8, i64 %n
  call i32 @setjmp(ptr %array) returns_twice
  ret void
}

;--- escape.ll
target triple = "nvptx64-nvidia-cuda"
declare ptr @__kmpc_alloc_shared(i64)
define ptr @f() {
  %block = call ptr @__kmpc_alloc_shared(i64 8)
  ret ptr %block
}

;--- launch.ll
target triple = "nvptx64-nvidia-cuda"
declare void @launch(ptr)
define ptx_kernel void @child(i64 %n) {
  %array = alloca i8, i64 %n
  ret void
}
define ptx_kernel void @parent() {
  call void @launch(ptr @child)
  ret void
}

;--- narrow.ll
target triple = "nvptx-nvidia-cuda"
