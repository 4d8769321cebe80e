; PASS: refuse
; ERROR: long double in device code is not supported
define void @copy(ptr %from, ptr %to) {
  %value = load fp128, ptr %from
  store fp128 %value, ptr %to
  ret void
}
