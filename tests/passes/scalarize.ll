; PASS: scalarize
define ptx_kernel void @swap(ptr %from, ptr %to) {
  %pair = load <2 x float>, ptr %from, align 8
  %swapped = shufflevector <2 x float> %pair, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %root = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %swapped)
  store <2 x float> %root, ptr %to, align 8
  ret void
}
declare <2 x float> @llvm.sqrt.v2f32(<2 x float>)
; HAS: %X = load float, ptr %from, align 8
; HAS: %Y = load float, ptr %_, align 4
; HAS: %R = call float @llvm.sqrt.f32(float %Y)
; HAS: call float @llvm.sqrt.f32(float %X)
; HAS: store float %R, ptr %to
; LACKS: shufflevector
