"""The semantic dictionary: attributes, and the way from a segment's words to its value."""
