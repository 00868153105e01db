"""From a report as found to a script, its releases and a case."""
