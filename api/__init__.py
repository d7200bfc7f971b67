"""The HTTP routes, the model calls and the web pages."""
