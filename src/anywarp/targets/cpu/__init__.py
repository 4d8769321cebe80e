"""The CPU target and its two engines."""
