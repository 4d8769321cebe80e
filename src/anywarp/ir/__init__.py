"""LLVM IR as Python objects: parse, print, build, verify and analyse."""
