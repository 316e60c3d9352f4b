from django.dispatch import Signal

# Sent with `study` inside the transaction that erases a coder. A receiver deletes the rows that it derived from the
# study's coders, and returns the names of the stored files that must go once that is committed.
coder_erased = Signal()
