"""Taking results away: a figure as a file, the whole report as one document, and links that share it."""
