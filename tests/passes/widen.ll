; PASS: place-threads:block=16,columns=8
; PASS: widen:block=16,columns=8
; PASS: loop-over-gangs:block=16,columns=8
; A shared address is read once, a consecutive one as a vector, and two gangs run in turn.
define ptx_kernel void @scale(ptr %factor, ptr %values) {
  %thread = call i32 @__anywarp_thread_x()
  %index = zext i32 %thread to i64
  %element = getelementptr float, ptr %values, i64 %index
  %by = load float, ptr %factor
  %old = load float, ptr %element
  %new = fmul float %old, %by
  store float %new, ptr %element
  ret void
}
declare i32 @__anywarp_thread_x()
; HAS: load float, ptr %factor
; HAS: %V = load <8 x float>, ptr %E
; HAS: %N = fmul <8 x float> %V
; HAS: store <8 x float> %N, ptr %E
; HAS: icmp ult i32 %_, 2
; LACKS: llvm.expect
