"""Readings as pictures: HTML for pages and notebooks here, and lines of text in `drawing.terminal`."""

from entendre.drawing.web import STYLE, notebook_html, reading_html, sentence_html, tree_html

__all__ = ["STYLE", "notebook_html", "reading_html", "sentence_html", "tree_html"]
