"""Cells as pytest items.

The scheduler runs in the controlling process, which alone writes results. An item, there or in
an xdist worker, only waits for its cell's outcome.
"""
