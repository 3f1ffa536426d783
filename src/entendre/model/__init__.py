"""The stages joined: the trained pipeline, its training, and its file."""
