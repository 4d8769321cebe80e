; PASS: suspensions
; Taking work from a queue waits for nobody, and private memory is nobody else's business.
; HAS: "anywarp-spins"="0" "anywarp-suspends"="0"
define ptx_kernel void @kernel(ptr %next) {
entry:
  %own = alloca i32
  br label %take
take:
  %item = atomicrmw add ptr %next, i32 1 monotonic
  store volatile i32 %item, ptr %own
  %more = icmp slt i32 %item, 100
  br i1 %more, label %take, label %done
done:
  ret void
}
