; PASS: resumable
; What was loaded is kept in the frame across the barrier. The block's index is computed anew.
define ptx_kernel void @k(ptr %p) {
  %block = call i32 @__anywarp_block_x()
  %kept = load i32, ptr %p
  call void @__anywarp_barrier()
  %sum = add i32 %kept, %block
  store i32 %sum, ptr %p
  ret void
}
declare i32 @__anywarp_block_x()
declare void @__anywarp_barrier()
; HAS: "anywarp-frame_bytes"="24"
; HAS: switch i32
; HAS: store i32 %kept
; HAS: call void @__anywarp_leave(i32 18)
; HAS: add i32 %_, %block
; HAS: call void @__anywarp_leave(i32 0)
; LACKS: call void @__anywarp_barrier
