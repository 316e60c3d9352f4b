"""A whole study as one archive, out of one installation and into another. docs/archive.md has the format."""
