"""Tiny ONNX graphs with the interface of CAM++."""

import numpy as np
import pytest

from spkid_gui.recipes import campplus


def small_graph(seed=0, filters=80, frames="T", dimensions=192):
    """Projects each filter's mean magnitude over time."""
    onnx = pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")
    helper, floats = onnx.helper, onnx.TensorProto.FLOAT
    weights = np.random.default_rng(seed).standard_normal((filters, dimensions), np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("ReduceL1", ["in"], ["pooled"], axes=[1], keepdims=0),
            helper.make_node("MatMul", ["pooled", "weights"], ["out"]),
        ],
        "small",
        [helper.make_tensor_value_info("in", floats, ["N", frames, filters])],
        [helper.make_tensor_value_info("out", floats, ["N", dimensions])],
        [onnx.numpy_helper.from_array(weights, "weights")],
    )
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8
    ).SerializeToString()


def pass_off_as_campplus(monkeypatch):
    """A small graph, which is from now on the one that the fingerprint belongs to."""
    banks = campplus.filter_banks(campplus._probe())
    weights = np.random.default_rng(0).standard_normal((80, 192), np.float32)
    embedding = np.abs(banks - banks.mean(axis=0)).sum(axis=0) @ weights
    monkeypatch.setattr(campplus, "_FINGERPRINT", embedding[:24] / np.linalg.norm(embedding))
    return small_graph()
