"""How fast hooks run, beside isolated-vm. Run `python -m benchmarks.hooks --help`."""
