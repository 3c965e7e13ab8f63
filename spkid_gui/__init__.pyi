from spkid_gui.errors import SpkidError as SpkidError
from spkid_gui.workspace.api import Speakers as Speakers

__version__: str
