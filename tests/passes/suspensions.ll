; PASS: suspensions
; HAS: "anywarp-spins"="1"
define ptx_kernel void @kernel(ptr %lock, ptr %count) {
entry:
  br label %acquire
acquire:
  ; HAS: atomicrmw xchg
  %held = atomicrmw xchg ptr %lock, i32 1 monotonic
  %free = icmp eq i32 %held, 0
  br i1 %free, label %inside, label %acquire
inside:
  ; HAS: @__anywarp_converge(i32 0)
  ; HAS: store volatile
  ; HAS: @__anywarp_converge(i32 1)
  store volatile i32 1, ptr %count
  ret void
}
; HAS: call void @__anywarp_yield()
