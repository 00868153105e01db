"""Side-by-side timings. `python -m benchmarks [NAME...]`, or `nox -s bench -- NAME...`."""
