"""The `js2py` engine: JavaScript lowered to ES5 at upload, then run as Python."""
