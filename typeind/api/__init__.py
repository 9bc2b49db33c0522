"""One function for each command: read, compute, verify, write."""
