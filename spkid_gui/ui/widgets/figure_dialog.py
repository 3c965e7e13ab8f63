"""Exporting charts as a picture, with a choice of panels, size, format and colours."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from spkid_gui.charts.chart import ChartGrid, shortened
from spkid_gui.charts.export import PICTURE_FORMATS, SIZES_INCHES, save_picture
from spkid_gui.charts.palette import LIGHT
from spkid_gui.ui.page import Context
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.controls import Segmented
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.files import save_as
from spkid_gui.ui.widgets.layout import STRETCH, Part, boxed, column, row
from spkid_gui.ui.widgets.text import Label, action_text

_FORMAT_KEY = "figures/format"


class FigureDialog(Dialog):
    """The height follows the number of panels, until the user sets it."""

    def __init__(self, parent: QWidget, context: Context, stem: str, figure: ChartGrid) -> None:
        self.panels = {chart: QCheckBox(action_text(shortened(chart.title, 36))) for chart in figure.charts}
        self.format = Segmented({suffix: suffix.upper() for suffix in PICTURE_FORMATS})
        self.colours = Segmented({theme().scheme: "As on screen", LIGHT: "Light, for print"})
        self.sizes = _inches("Width", figure.inches[0]), _inches("Height", figure.inches[1])
        panels = QGridLayout()
        for place, box in enumerate(self.panels.values()):
            box.setChecked(True)
            box.toggled.connect(self._follow_panels)
            panels.addWidget(box, *divmod(place, 2))
        sizes = row(self.sizes[0], Label("by", tone="muted"), self.sizes[1])
        fields = [
            _field("Panels", panels, needed=len(self.panels) > 1),
            _field("Size", sizes),
            _field("Format", self.format),
            _field("Colours", self.colours, needed=theme().scheme is not LIGHT),
        ]
        super().__init__(parent, "Export a figure", *fields, action="Export…")
        self._figure, self._suggested_height = figure, self.sizes[1].value()
        if (suffix := context.preferences.value(_FORMAT_KEY)) in PICTURE_FORMATS:
            self.format.set_value(suffix)

        def export() -> None:
            context.preferences.setValue(_FORMAT_KEY, self.format.value)
            inches = self.sizes[0].value(), self.sizes[1].value()
            chosen = replace(self._chosen(), inches=inches, scheme=self.colours.value)
            save_as(parent, context, stem, self.format.value, partial(save_picture, chosen))

        self.accepted.connect(export)

    def _chosen(self) -> ChartGrid:
        return self._figure.only([chart for chart, box in self.panels.items() if box.isChecked()])

    def _follow_panels(self) -> None:
        chosen = self._chosen()
        self.action.setEnabled(bool(chosen.rows))
        if self.sizes[1].value() == self._suggested_height:
            self.sizes[1].setValue(chosen.inches[1])
            self._suggested_height = self.sizes[1].value()


def _field(name: str, control: Part, needed: bool = True) -> QWidget:
    field = boxed(column(Label(name, "caption", "muted"), row(control, STRETCH), spacing=4))
    if not needed:
        field.hide()
    return field


def _inches(name: str, value: float) -> QDoubleSpinBox:
    field = QDoubleSpinBox(
        suffix=" in", decimals=1, minimum=SIZES_INCHES[0], maximum=SIZES_INCHES[1], value=value
    )
    field.setAccessibleName(name)
    field.setToolTip(f"{name}, in inches")
    return field
