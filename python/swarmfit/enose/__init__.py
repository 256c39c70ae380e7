"""Transformers for recordings of gas sensors."""
