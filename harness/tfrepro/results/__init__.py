"""The results folder: reading, writing, merging and pruning observations."""
