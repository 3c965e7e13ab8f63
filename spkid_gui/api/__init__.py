"""The Python interface. `docs/python.md` says what it promises."""
