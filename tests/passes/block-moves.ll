; PASS: block-moves
; The two ranges may overlap, so all loads come first.
define ptx_kernel void @move(ptr %from, ptr %to) {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
; HAS: %A = load i32, ptr %from
; HAS: %B = load i32
; HAS: store i32 %A, ptr %to
; HAS: store i32 %B
; LACKS: call void @llvm.memmove
