"""Runs one hook of untrusted code. What runs inside the jail is under `jail/`."""
