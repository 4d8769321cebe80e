; PASS: booleans
define i1 @flag(ptr %at) {
  ; HAS: %B = load i8
  ; HAS: icmp ne i8 %B, 0
  %byte = load i8, ptr %at, !range !0
  %flag = trunc i8 %byte to i1
  ret i1 %flag
}
; LACKS: !range

!0 = !{i8 0, i8 2}
