"""NVIDIA GPUs: PTX, which the driver compiles for the card."""
