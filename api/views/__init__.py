"""What callers see of each record. Who may see what is decided here, once for every route."""
