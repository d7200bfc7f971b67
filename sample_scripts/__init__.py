"""The bundled scenarios, one to a folder."""
