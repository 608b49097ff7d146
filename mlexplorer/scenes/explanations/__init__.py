"""Worksheets and code."""
