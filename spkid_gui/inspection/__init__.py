"""What a decision rested on, as arrays, tables and figures. The Inspector and `spkid inspect` show it.

Each stage is reused while only later ones change: a `Clip` is read, noise is added and its frames are
found (`Analysis`), it meets the speakers (`Study`), and a weighting is tried (`Inspection`).
"""
