"""Where a study's files lie, writing them whole, and reading users' text."""
