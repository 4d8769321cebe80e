"""anywarp beside its peers, on ordinary GPU kernels. See docs/benchmarks.md."""
