; PASS: order-zeros
define float @clamp(float %x, float %low, float %high) {
  ; HAS: call float @llvm.maximumnum.f32(
  ; HAS: call float @llvm.minimumnum.f32(
  %raised = call float @llvm.maxnum.f32(float %x, float %low)
  %clamped = call float @llvm.minnum.f32(float %raised, float %high)
  ret float %clamped
}
; LACKS: call float @llvm.minnum
