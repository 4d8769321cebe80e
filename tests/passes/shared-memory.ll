; PASS: shared-memory
; HAS: @tile = external addrspace(3) global [8 x i32]
; HAS: @anywarp.dynamic.shared = external addrspace(3) global [0 x i8], align 32
@tile = internal addrspace(3) global [8 x i32] undef
@floats = external addrspace(3) global [0 x float]
@words = external addrspace(3) global [0 x i32], align 32

define i32 @pun() {
  ; HAS: store float 1.000000e+00, ptr addrspace(3) @anywarp.dynamic.shared
  store float 1.0, ptr addrspace(3) @floats
  ; HAS: load i32, ptr addrspace(3) @anywarp.dynamic.shared
  %bits = load i32, ptr addrspace(3) @words
  store i32 %bits, ptr addrspace(3) @tile
  ret i32 %bits
}
; LACKS: @floats
; LACKS: @words
