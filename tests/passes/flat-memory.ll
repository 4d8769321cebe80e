; PASS: flat-memory
@flag = external addrspace(3) global i8
@tile = external addrspace(3) global [8 x i32]
@counter = external addrspace(1) global i32, section "anywarp.variable.3"

; HAS: "anywarp-shared_bytes"="96"
define ptx_kernel void @kernel(ptr %from, i1 %some) {
  ; HAS: %C = call ptr @__anywarp_variable(i32 3)
  ; HAS: %T = getelementptr i8, ptr %_, i64 64
  store i8 1, ptr addrspace(3) @flag
  ; HAS: store i32 2, ptr %T
  store i32 2, ptr addrspace(3) @tile
  ; HAS: store i32 3, ptr %C
  store i32 3, ptr addrspacecast (ptr addrspace(1) @counter to ptr)
  ; HAS: call void @llvm.memmove.p0.p0.i64(ptr %T, ptr %from
  call void @llvm.memmove.p3.p0.i64(ptr addrspace(3) @tile, ptr %from, i64 12, i1 false)
  ; HAS: select i1 %some, ptr %T, ptr null
  %either = select i1 %some, ptr addrspace(3) @tile, ptr addrspace(3) null
  ret void
}
declare void @llvm.memmove.p3.p0.i64(ptr addrspace(3), ptr, i64, i1)
; LACKS: store i32 2, ptr addrspace
; LACKS: addrspacecast
