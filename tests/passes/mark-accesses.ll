; PASS: mark-accesses
; PASS: inline
; PASS: promote-safe
; HAS: alloca [2 x i32]
; HAS: call void @__anywarp_mark_access(ptr %A, i64 4
; HAS: store i32 7, ptr %A
; LACKS: alloca [3 x i32]
define internal void @set(ptr %array) {
  %third = getelementptr i32, ptr %array, i64 2
  store i32 7, ptr %third, align 4
  ret void
}

define ptx_kernel void @kernel() {
  %short = alloca [2 x i32], align 4
  %long = alloca [3 x i32], align 4
  call void @set(ptr %short)
  call void @set(ptr %long)
  ret void
}
