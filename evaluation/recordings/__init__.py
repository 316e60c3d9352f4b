"""What evaluation knows of a whole recording: suggested segments, and its labels as ELAN tiers."""
