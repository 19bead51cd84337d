"""Matplotlib figures. Each is drawn from just the rows that are saved beside it."""
