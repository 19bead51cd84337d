"""CTC models and Whisper, which need the `neural` extra."""
