"""`python -m cli` is `talehost`."""

from cli.main import main

main()
