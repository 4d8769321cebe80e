; PASS: fuse-multiply-add
; HAS: @fused(float %A, float %B, float %C)
define float @fused(float %a, float %b, float %c) {
  ; HAS: %N = fneg float %A
  ; HAS: @llvm.fma.f32(float %N, float %B, float %C)
  %product = fmul contract float %a, %b
  %difference = fsub contract float %c, %product
  ret float %difference
}

define float @roundedTwice(float %a, float %b, float %c) {
  ; HAS: fmul float
  ; HAS: fadd float
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}

define float @productAlsoDivides(float %a, float %b, float %c) {
  ; HAS: %P = fmul float
  ; HAS: fadd float %P
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  %ratio = fdiv contract float %sum, %product
  ret float %ratio
}
; LACKS: contract
