"""Kaldi's standard GMM recipe, driven from Python, as the peer in the benchmark."""
