; PASS: name-rsqrt
define float @approximate(float %x) {
  ; HAS: call float @llvm.anywarp.rsqrt.f32(
  %root = call float @llvm.sqrt.f32(float %x)
  %inverse = fdiv arcp float 1.0, %root
  ret float %inverse
}

define float @exact(float %x) {
  ; HAS: fdiv float
  %root = call float @llvm.sqrt.f32(float %x)
  %inverse = fdiv float 1.0, %root
  ret float %inverse
}
