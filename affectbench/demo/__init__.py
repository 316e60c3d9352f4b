"""The demo study: drawn faces, and simulated coders and classifiers. Nothing in it comes from a real person."""
