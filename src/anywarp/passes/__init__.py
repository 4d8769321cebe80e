"""Target-independent passes. Each takes valid IR and leaves valid IR."""
