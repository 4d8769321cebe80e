; PASS: retarget
target triple = "nvptx64-nvidia-cuda"

; HAS: "anywarp-entry"="kernel"
define ptx_kernel void @kernel(ptr %out) {
  ; HAS: align 8
  store <4 x float> zeroinitializer, ptr %out, align 16
  ; HAS: fence seq_cst
  fence syncscope("block") seq_cst
  ret void
}
; LACKS: ptx
