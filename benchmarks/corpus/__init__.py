"""Plays published script sets, unchanged, from a folder of clones. See docs/compatibility.md."""
