"""The table for people and programs: terminal, Markdown and JSON."""
