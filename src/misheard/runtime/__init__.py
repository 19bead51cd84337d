"""What makes a run quick to watch and the same every time: threads, seeds, digests, progress."""
