"""Keys as this computer's keyboard names them."""

import re
import sys


def native_keys(text: str) -> str:
    """On a Mac, Qt gives each Ctrl shortcut to the Command key, and menus write it as ⌘S or ⇧⌘S."""
    if sys.platform == "darwin":
        text = re.sub(r"\bCtrl\b(\+(?=\S))?", "⌘", text.replace("Ctrl+Shift+", "⇧⌘"))
    return text
