"""Benchmarks. Each module here is one; `reference` holds what they compare against."""
