"""Stage 1: compiler flags, the Clang calls, and objects with a bundle inside."""
