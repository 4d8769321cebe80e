; PASS: refuse
; ERROR: the inline assembly 'frobnicate;' is not supported
define void @odd() {
  call void asm sideeffect "frobnicate;", ""()
  ret void
}
