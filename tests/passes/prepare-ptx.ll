; PASS: prepare-ptx:block=16x8
; HAS: "nvvm.maxntid"="128"
define ptx_kernel void @kernel() "target-cpu"="sm_80" {
  ret void
}
; LACKS: @kernel() "target-cpu"
