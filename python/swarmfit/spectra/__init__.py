"""Preprocessing and projections for spectra."""
