; PASS: fence-atomics
define void @release(ptr %flag) {
  ; HAS: fence acq_rel
  ; HAS: atomicrmw xchg ptr %_, i32 1 monotonic
  %old = atomicrmw xchg ptr %flag, i32 1 release
  ret void
}
