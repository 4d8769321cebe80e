; PASS: flat-memory
@flag = external addrspace(3) global i8
@tile = external addrspace(3) global [8 x i32]
@counter = external addrspace(1) global i32, section "anywarp.variable.3"

; HAS: "anywarp-shared_bytes"="96"
define ptx_kernel void @kernel() {
  ; HAS: %C = call ptr @__anywarp_variable(i32 3)
  ; HAS: %T = getelementptr i8, ptr %_, i64 64
  store i8 1, ptr addrspace(3) @flag
  ; HAS: store i32 2, ptr %T
  store i32 2, ptr addrspace(3) @tile
  ; HAS: store i32 3, ptr %C
  store i32 3, ptr addrspacecast (ptr addrspace(1) @counter to ptr)
  ret void
}
; LACKS: addrspace
