"""The `talehost` command."""
