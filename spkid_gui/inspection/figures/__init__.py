"""Figures for export, drawn with matplotlib. It is slow to import, so only `export` imports these."""
