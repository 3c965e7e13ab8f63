import numpy as np

from spkid_gui.storage.records import NewTake


def take(seed, samples=4000):
    """Noise, which FLAC cannot shrink, on the 16-bit grid. The seed is its label."""
    audio = np.random.default_rng(seed).integers(-9000, 9000, samples).astype(np.float32) / 32768
    return NewTake(audio, str(seed), speech_seconds=0.125, snr_db=10.0 * (seed % 5))


def contents(library):
    """The seeds of each speaker's takes, having checked that each take still sounds as it should."""
    seeds = {}
    for speaker in library.speakers():
        for stored in library.takes(speaker.name):
            audio = library.audio(stored.id)
            np.testing.assert_array_equal(audio, take(int(stored.label), len(audio)).audio)
            seeds.setdefault(speaker.name, []).append(int(stored.label))
    return seeds


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()))


def damage(library, take_id):
    with library.database.writing(revise=False) as connection:
        connection.execute("UPDATE recordings SET flac = substr(flac, 1, 5000) WHERE take = ?", (take_id,))
