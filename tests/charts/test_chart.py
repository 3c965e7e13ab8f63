import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread

from spkid_gui.charts.chart import Axis, Band, Bars, Cells, Chart, ChartGrid, Line, heat_map
from spkid_gui.charts.export import picture, save_picture
from spkid_gui.charts.palette import DARK, LIGHT, rgba
from spkid_gui.errors import SpkidError

BARS = ChartGrid([[Chart("Bars", Axis(), Axis(), [Bars([1, 2], [3, 4], ink=1)])]])


@pytest.mark.parametrize("place", [0, 54_321, 99_999])
def test_a_band_has_one_column_a_pixel_and_misses_no_peak(place):
    samples = np.zeros(100_000)
    samples[place] = 1
    x, _, high = Band(0, 1e-5, samples, samples).columns((0, 1), 400)
    assert len(x) == 400 and high.max() == 1
    assert x[high.argmax()] == pytest.approx(place * 1e-5, abs=0.005)


@pytest.mark.parametrize("length", [0, 10])
def test_a_band_out_of_view_has_no_columns(length):
    assert not len(Band(5, 0.1, np.zeros(length), np.zeros(length)).columns((0, 1), 50)[0])


def test_marks_are_the_same_only_if_they_would_look_the_same():
    line = Line([1, 2], np.array([3, 4]), ink=2)
    assert line.same_as(Line([1, 2], np.array([3, 4]), ink=2))
    others = Line([1, 2], [3, 5], ink=2), Line([1, 2], [3, 4], ink="text"), Bars([1, 2], [3, 4], ink=2)
    assert not any(map(line.same_as, others))


def test_a_picture_is_in_the_palettes_colours_and_the_same_each_time():
    pixels = (255 * imread(io.BytesIO(picture(BARS, "png")))).round()
    assert (pixels == rgba(LIGHT.series[1])).all(axis=2).mean() > 0.2
    assert picture(BARS, "svg") == picture(BARS, "svg")


@pytest.mark.parametrize(("count", "written"), [(3, True), (40, False)])
def test_a_heat_map_writes_its_numbers_while_there_is_room(count, written):
    names, values = [f"N{n}" for n in range(count)], 77.7 * np.eye(count)
    chart = heat_map("Map", "x", "y", Cells(values, names, names, "", 1))
    svg = picture(ChartGrid([[chart]]), "svg").decode()
    assert (">77.7<" in svg) == (">N2<" in svg) == written


def test_a_name_that_is_no_pictures_is_refused(tmp_path):
    with pytest.raises(SpkidError, match="not the name of a picture"):
        save_picture(BARS, tmp_path / "bars.txt")
    assert not list(tmp_path.iterdir())


def test_a_picture_takes_the_chosen_panels_size_and_scheme():
    other = Chart("Other", Axis(), Axis(), [Line([1, 2], [1, 2], interval=[[0, 1], [2, 3]])])
    grid = replace(BARS, rows=[*BARS.rows, [other]], scheme=DARK).only([other])
    pixels = (255 * imread(io.BytesIO(picture(replace(grid, inches=(3, 2)), "png", dpi=50)))).round()
    assert pixels.shape[:2] == (100, 150) and pixels[0, 0].tolist() == rgba(DARK.colour("surface"))
    assert not (pixels == rgba(DARK.series[1])).all(axis=2).any()
    assert picture(grid, "pdf").startswith(b"%PDF")
    assert other.fitted_axes()[1].span == pytest.approx((-0.18, 3.18))
