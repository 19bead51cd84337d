"""Trials, and the audio that each one presents."""
