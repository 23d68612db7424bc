"""The numerical core: plain functions over arrays."""
