"""Aligning responses with references and counting errors."""
