# PyInstaller's recipe for the stand-alone app. Install spkid with its `app` extra, then:
#   pyinstaller --noconfirm packaging/app/spkid.spec

import os
import shutil
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QGuiApplication, QIcon

from spkid_gui.paths import resource_path

sys.path.insert(0, SPECPATH)
from notices import write_notices

HERE, WORK = Path(SPECPATH), Path(workpath)
# These must match the sound plug-ins and graphics drivers of the machine that runs the app.
LEFT_TO_THE_SYSTEM = ("libasound.so", "libgbm.so", "libgcc_s.so", "libstdc++.so")
# Qt's GTK theme would mix the system's GTK with the build machine's libraries.
GTK = ("libqgtk3", "libatk", "libcairo", "libgdk", "libgtk", "libpango")


def rendered_icon():
    """A PNG, which PyInstaller turns into the system's own format."""
    application = QGuiApplication(["icon", "-platform", "offscreen"])
    QIcon(str(resource_path("icon.svg"))).pixmap(1024).save(str(WORK / "icon.png"))
    application.shutdown()
    return str(WORK / "icon.png")


def program(name, console):
    icon = None if sys.platform == "linux" else ICON
    entitlements = str(HERE / "entitlements.plist")
    return EXE(
        modules, found.scripts, exclude_binaries=True,
        name=name, console=console, icon=icon, entitlements_file=entitlements,
    )


ICON = rendered_icon()
needs = [Requirement(line) for line in metadata.requires("spkid")]
versions = [entry for need in needs if not need.marker or need.marker.evaluate({"extra": ""}) for entry in copy_metadata(need.name)]  # for `doctor`

found = Analysis(
    [str(HERE / "launch.py")],
    # Commands, pages and recipes are imported by name, and so are matplotlib's writers.
    hiddenimports=[
        name for package in ("spkid_gui", "av", "chardet", "huggingface_hub") for name in collect_submodules(package)
    ],
    hooksconfig={"matplotlib": {"backends": ["agg", "pdf", "svg"]}},
    datas=[*collect_data_files("spkid_gui"), *collect_data_files("chardet"), *versions],
    excludes=["readline", "tkinter", "torch"],
)
binaries = [one for one in found.binaries if not Path(one[0]).name.startswith(LEFT_TO_THE_SYSTEM + GTK)]
if sys.platform == "linux" and not any(name == "libportaudio.so.2" for name, _, _ in binaries):
    sys.exit("PortAudio was not found. Install libportaudio2 and build again.")

sources = [source for _, source, _ in (*found.scripts, *found.pure, *binaries, *found.datas)]
write_notices(filter(os.path.isabs, sources), WORK / "licences")

modules = PYZ(found.pure)
programs = [program("spkid", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("spkid-window", console=False))
folder = COLLECT(*programs, binaries, found.datas, name="spkid")
shutil.copytree(WORK / "licences", Path(folder.name, "licences"))

if sys.platform == "linux":
    shutil.copy(resource_path("icon.svg"), Path(folder.name, "spkid.svg"))
    for name in ("spkid.desktop", "add-to-menu"):
        shutil.copy(HERE / name, folder.name)
if sys.platform == "darwin":
    BUNDLE(
        *programs, binaries, found.datas, Tree(WORK / "licences", prefix="licences"),
        name="spkid.app",
        icon=ICON,
        bundle_identifier="spkid.window",
        version=metadata.version("spkid"),
        info_plist={
            "CFBundleExecutable": "spkid-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": "spkid listens to learn voices and say who is speaking. "
            "No sound leaves this computer.",
        },
    )
