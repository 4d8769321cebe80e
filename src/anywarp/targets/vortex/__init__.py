"""Vortex, the open RISC-V GPU."""
