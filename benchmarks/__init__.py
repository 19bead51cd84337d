"""Measurements of speed and accuracy. They take minutes, so no test runs them."""
