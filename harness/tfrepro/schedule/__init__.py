"""The work of the GitHub workflows, kept here so that it can be tested."""
