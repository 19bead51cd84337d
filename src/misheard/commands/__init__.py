"""What the subcommands of `misheard` do, one module each."""
