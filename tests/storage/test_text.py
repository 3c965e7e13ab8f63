import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_label, clean_name, csv_cell, file_name, rttm_field


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" \t", "empty"),
        ("\u200b", "empty"),
        ("\u3164 \u200d\ufe0f\u2800", "empty"),
        ("unk\u200bnown", "stranger"),
        ("x" * 101, "at most 100"),
        ("a\x1b[2J", "cannot be shown"),
        ("caf\udce9", "cannot be shown"),
        ("Unknown 2", "stranger"),
    ],
)
def test_an_unusable_name_is_refused(name, cause):
    with pytest.raises(SpkidError, match=cause):
        clean_name(name)


def test_a_label_from_any_file_name_can_be_stored():
    assert clean_label("caf\udce9\n.wav") == "caf\ufffd\ufffd.wav"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_a_cell_is_never_a_formula(formula):
    assert csv_cell(formula) == f"'{formula}"


def test_plain_names_pass_unchanged():
    assert csv_cell("Ann Lee") == file_name("Ann Lee") == clean_name("Ann Lee") == "Ann Lee"


@given(st.text())
def test_an_rttm_field_is_one_field(text):
    assert rttm_field(text).split() == [rttm_field(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("../a", "_a"),
        ("..", "_"),
        ("<b>x</b>", "_b_x__b_"),
        ("C:\\a", "C__a"),
        ("nul", "_nul"),
        ("声" * 100, "声" * 50),
    ],
)
def test_a_file_name_is_valid_everywhere_and_stays_in_its_folder(text, expected):
    assert file_name(text) == expected


@pytest.mark.parametrize("twin", ["A\u200bda", "\ufeffAda", "Ada\u200d", "Ada \u2060", "A\xadda\u200f"])
def test_invisible_characters_make_no_twin(twin):
    assert clean_name(twin) == "Ada"


@pytest.mark.parametrize("name", ["\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\U0001f469\u200d\U0001f52c"])
def test_joiners_stay_where_they_shape_the_script(name):
    assert clean_name(name) == name
