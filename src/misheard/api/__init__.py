"""What `import misheard` offers: checked functions over the code that studies run."""
