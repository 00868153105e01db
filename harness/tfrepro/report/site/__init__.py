"""The static site: it needs no server and no network, and all its links are relative."""
