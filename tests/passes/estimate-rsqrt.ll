; PASS: estimate-rsqrt
declare <24 x float> @llvm.anywarp.rsqrt.v24f32(<24 x float>)

define <24 x float> @oneRegisterAndAHalf(<24 x float> %x) {
  ; HAS: call <16 x float> @llvm.x86.avx512.rsqrt14.ps.512(
  ; HAS: call <16 x float> @llvm.x86.avx512.rsqrt14.ps.512(
  ; HAS: fcmp ord <24 x float>
  %inverse = call <24 x float> @llvm.anywarp.rsqrt.v24f32(<24 x float> %x)
  ret <24 x float> %inverse
}
; LACKS: anywarp.rsqrt
