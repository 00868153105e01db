"""Environments: what they hold (locks), how they are built, and where they are kept."""
