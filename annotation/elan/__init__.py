"""Segments in files: ELAN's .eaf, and tables of begin and end times. `files.read_spans` is the way in."""
