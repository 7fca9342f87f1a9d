"""Plants faults in a copy of the flat side, and measures how many cases a sweep needs to find each."""
