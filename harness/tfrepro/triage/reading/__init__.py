"""From a file, a notebook or a link to the script that it holds. Nothing here runs it."""
