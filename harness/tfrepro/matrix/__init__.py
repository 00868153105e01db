"""Cells, and the table that cases and results make together. Runs nothing."""
