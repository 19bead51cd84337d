"""Which scored responses belong to a responder, a condition or a contrast."""
