import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.dsp.units import RATE
from spkid_gui.engine.ring_buffer import RingBuffer

HELD = 50


@given(st.lists(st.integers(0, 120), max_size=8), st.integers(-20, 400), st.integers(-20, 400))
def test_it_gives_what_is_still_held_of_any_stretch(lengths, start, end):
    stream, ring = np.arange(sum(lengths), dtype=np.float32), RingBuffer(HELD / RATE)
    for block in np.split(stream, np.cumsum(lengths, dtype=int)):
        ring.add(block)
    expected = [sample for sample in stream[-HELD:] if start <= sample < end]
    assert ring.between(start / RATE, end / RATE).tolist() == expected
