; PASS: library-calls
define double @wave(float %x, double %y) {
  ; HAS: call float @sinf(float
  %sine = call float @llvm.sin.f32(float %x)
  ; HAS: call float @llvm.sqrt.f32(float
  %root = call float @llvm.sqrt.f32(float %sine)
  %wide = fpext float %root to double
  ; HAS: call double @fmod(double
  %rest = frem double %wide, %y
  ret double %rest
}
