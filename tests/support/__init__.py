"""What the tests share: a package index on loopback, and a workspace to run commands in."""
