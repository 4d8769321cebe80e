; PASS: normal-control
; A failure leads on to the other arm, so that the threads which pass stay together.
define ptx_kernel void @checked(i1 %bad) {
  br i1 %bad, label %fail, label %good
fail:
  call void @__anywarp_trap()
  unreachable
good:
  ret void
}
declare void @__anywarp_trap()
; HAS: call void @__anywarp_trap()
; HAS: br label %good
; LACKS: unreachable
