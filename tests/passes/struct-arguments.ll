; PASS: struct-arguments
; HAS: noalias readonly align 8 %A)
define ptx_kernel void @kernel(ptr byval({ i32, double }) align 8 %pair) {
  ; HAS: %C = alloca { i32, double }
  ; HAS: @llvm.memcpy.p0.p0.i64(ptr %C, ptr %A, i64 16
  ; HAS: store i32 1, ptr %C
  store i32 1, ptr %pair
  ret void
}
