; PASS: unite-barriers
define ptx_kernel void @sides(i1 %side) {
  br i1 %side, label %left, label %right
left:
  call void @__anywarp_barrier()
  ret void
right:
  call void @__anywarp_barrier()
  ret void
}
declare void @__anywarp_barrier()
; HAS: switch i32
; HAS: call i32 @__anywarp_barrier_count(
; LACKS: call void @__anywarp_barrier()
