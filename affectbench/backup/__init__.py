"""A whole installation in one file: database, stored files and secret key. docs/backup.md describes the format."""
