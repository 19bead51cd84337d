"""What the workflow's rules run: each function reads files, computes and writes files."""
