"""Running cells on GPUs and TPUs: which fit, who has which chip, and what the sandbox lets in."""
