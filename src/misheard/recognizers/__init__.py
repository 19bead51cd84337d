"""Machines that answer trials: the GMM-HMM, CTC models and Whisper."""
