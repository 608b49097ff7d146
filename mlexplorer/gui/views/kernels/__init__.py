"""Kernels and their feature spaces."""
