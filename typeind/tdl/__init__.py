"""The notation: readers and writers of AVMs and TDL, and grammar loading."""
