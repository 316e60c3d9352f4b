"""The processes behind `affectbench serve`: web workers, and the embedded job worker."""
