"""Play the same noisy speech to people and to speech recognizers, and compare their errors."""
