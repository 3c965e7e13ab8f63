"""Keeping what Live hears, as a conversation."""

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.engine.listener import HELD_SECONDS
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button, Menu, attach_menu
from spkid_gui.workspace.conversation import saved


class SaveButton(Button):
    def __init__(self, context: Context) -> None:
        super().__init__("Save", "download", tooltip="Keep what is heard, as a conversation")
        self._context, self._bridge = context, context.bridge
        attach_menu(self, self._fill)
        self._bridge.on(events.Status, self, self._on_status)
        self._bridge.on(events.Taped, self, lambda event: self._report(event.key))

    def _fill(self, menu: Menu) -> None:
        bridge, minutes = self._bridge, f"The last {HELD_SECONDS / 60:g} minutes"
        menu.add(minutes, lambda: bridge.fetch_heard(self._save, start=0, as_take=True), "history")
        if bridge.status.taping:
            menu.add("Stop recording", lambda: bridge.send(Core.stop_taping), "square")
        else:
            menu.add("Record from now on", self._record, "circle")
            menu.actions()[-1].setEnabled(bridge.status.listening)

    def _on_status(self, status: events.Status) -> None:
        if status.taping:
            self.present("Recording", "circle", "danger")
        else:
            self.present("Save", "download", "plain")

    def _save(self, audio: Audio) -> None:
        if not len(audio):
            self._context.notices.post("Nothing has been heard yet. Press Listen first.")
            return
        self._bridge.run(
            lambda workspace, _: saved.save_sound(workspace.library.conversations, audio),
            self._report,
            saves=True,
        )

    def _record(self) -> None:
        self._bridge.run(
            lambda workspace, _: saved.start_tape(workspace.library.conversations),
            lambda tape: self._bridge.send(Core.start_taping, tape),
            saves=True,
        )

    def _report(self, key: str) -> None:
        def show() -> None:
            self._context.show_page("conversation").reopen(key)
            notice.dismiss()

        self._context.notices.post(
            "Saved as a conversation.", "good", offer=Button("Open it", kind="link", on_click=show)
        )
        notice = self._context.notices.shown[-1]
