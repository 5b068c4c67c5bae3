"""Measured data and independent models, for the benchmarks and the tests to compare against."""
