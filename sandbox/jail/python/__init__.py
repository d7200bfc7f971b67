"""The `python` engine: hooks in Python, compiled by RestrictedPython."""
