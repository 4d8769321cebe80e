"""Folders that run where neither Python nor anywarp is installed. See docs/packaging.md."""
