"""Tests of the math library, the rounding modes and the narrow formats."""
