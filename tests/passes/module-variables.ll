; PASS: module-variables
@counter = external addrspace(1) global i32, section "anywarp.variable.0"
@factor = external addrspace(4) global i32, section "anywarp.variable.1"

; HAS: "anywarp-mirrors"="1 4" "anywarp-addresses"="0"
define ptx_kernel void @kernel() {
  ; HAS: @anywarp_addresses
  ; HAS: load i32, ptr addrspacecast (ptr addrspace(4) @anywarp_mirror_1 to ptr)
  %value = load i32, ptr addrspacecast (ptr addrspace(4) @factor to ptr)
  store i32 %value, ptr addrspacecast (ptr addrspace(1) @counter to ptr)
  ret void
}
; LACKS: @counter
