import os
import sys

import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.recipes import campplus
from spkid_gui.recipes.campplus import CamPlusPlus, WrongNetwork
from tests.graphs import pass_off_as_campplus, small_graph


def test_the_filter_banks_are_kaldis(demo):
    kaldi = pytest.importorskip("kaldi_native_fbank")
    samples = np.concatenate([read_audio(demo.clips(demo.ada)[0]) + 0.01, np.zeros(800, np.float32)])
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(RATE, samples.tolist())
    bank.input_finished()
    expected = np.stack([bank.get_frame(frame) for frame in range(bank.num_frames_ready)])
    np.testing.assert_allclose(campplus.filter_banks(samples), expected, atol=0.01)


@pytest.mark.parametrize(
    ("differences", "reason"),
    [
        ({"seed": 1}, "other weights"),
        ({"dimensions": 512}, "512 numbers"),
        ({"filters": 40}, "80 filter banks"),
        ({"frames": 400}, "any length"),
    ],
)
def test_another_network_is_refused_with_the_reason(monkeypatch, differences, reason):
    CamPlusPlus(pass_off_as_campplus(monkeypatch))
    with pytest.raises(WrongNetwork, match=reason):
        CamPlusPlus(small_graph(**differences))


def test_loading_follows_the_file(monkeypatch):
    graph, path = pass_off_as_campplus(monkeypatch), campplus.model_path()
    with pytest.raises(SpkidError, match="has not been added"):
        campplus.load()
    path.parent.mkdir()
    path.write_bytes(graph)
    assert campplus.why_missing() is None and campplus.load() is campplus.load()
    path.write_bytes(graph[:1000])
    os.utime(path, (1, 1))
    with pytest.raises(SpkidError, match=r"is damaged\. Add it again"):
        campplus.load()


def test_without_onnx_runtime_it_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SpkidError, match="needs ONNX Runtime"):
        campplus.load()


def test_the_real_network_is_accepted_and_tells_voices_apart(campplus_file, demo):
    network = CamPlusPlus(campplus_file.read_bytes())
    clips = [*demo.clips(demo.ada)[:2], demo.clips(demo.bo)[0]]
    ada, ada_again, bo = (network.embed(read_audio(clip)) for clip in clips)
    assert ada @ ada_again > ada @ bo + 0.2
    for length in (0, 400, 1000):
        assert np.linalg.norm(network.embed(np.zeros(length, np.float32))) == pytest.approx(1)
