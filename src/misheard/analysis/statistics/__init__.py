"""Resampling, intervals, and matching the sides of a comparison."""
