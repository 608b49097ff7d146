"""Kernel LMS."""
