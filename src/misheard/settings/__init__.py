"""What a config can say, as frozen pydantic models. No heavy imports and no computation."""
