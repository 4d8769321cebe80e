; PASS: narrow-floats
define ptx_kernel void @kernel(ptr %out, bfloat %x) {
  ; HAS: fadd float
  %sum = fadd bfloat %x, %x
  %bits = bitcast bfloat %sum to i16
  ; LACKS: fadd bfloat
  store i16 %bits, ptr %out
  ret void
}
