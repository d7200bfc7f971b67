"""Measures the whole service, over HTTP."""
