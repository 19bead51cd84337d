"""The sections of an experiment, each made from its tables."""
