"""Benchmarks on simulated data. Each starts what it needs on loopback, in a folder of its own, and stops it again."""
