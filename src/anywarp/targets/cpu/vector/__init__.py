"""The cpu engine: whole-kernel vectorisation, with one SIMD lane for each thread."""
