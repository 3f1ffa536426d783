"""Rules of dialogue that hold in any domain, applied to an engine's readings."""

from entendre.dialogue.learning import learn_dialogue
from entendre.dialogue.rules import Dialogue

__all__ = ["Dialogue", "learn_dialogue"]
