"""Readers of word lists, and of the inputs of an evaluation without a study. No Django."""
