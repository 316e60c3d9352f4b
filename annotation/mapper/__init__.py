"""The column mapper: a researcher says which column of a file is what, and the answer is remembered."""
