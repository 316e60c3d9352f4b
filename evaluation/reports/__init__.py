"""A study's reports: what can be chosen about one, how it is stored, and how it is handed out."""
