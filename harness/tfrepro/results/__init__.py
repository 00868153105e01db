"""The results folder: reading, writing and merging observations."""
