"""What a chart shows, as data, and drawing it with matplotlib. The window draws the same data."""
