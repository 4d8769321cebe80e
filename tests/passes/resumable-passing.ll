; PASS: resumable
; A value that a region neither changes nor uses stays in the frame.
define ptx_kernel void @k(ptr %p) {
  %kept = load i32, ptr %p
  call void @__anywarp_barrier()
  call void @__anywarp_barrier()
  store i32 %kept, ptr %p
  ret void
}
declare void @__anywarp_barrier()
; HAS: store i32 %kept
; HAS: call void @__anywarp_leave(i32 18)
; HAS: call void @__anywarp_leave(i32 34)
; HAS: resume:
; HAS: br label %resumed
; HAS: load i32
