"""Side-by-side benchmarks: see harness.py."""
