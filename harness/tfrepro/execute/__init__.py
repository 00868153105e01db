"""Running cells: the sandbox, fresh and warm processes, and the one scheduler."""
