"""Tables of word forms, read as patterns relative to a stem."""
