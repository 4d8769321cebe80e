"""What `anywarp profile` makes of the runtime's records."""
