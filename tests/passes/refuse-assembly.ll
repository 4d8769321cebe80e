; PASS: inline-ptx
; PASS: refuse
; ERROR: frobnicate
; ERROR: is not supported
define void @odd() {
  call void asm sideeffect "frobnicate;", ""()
  ret void
}
