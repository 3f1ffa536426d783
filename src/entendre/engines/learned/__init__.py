"""The default engine: a turn classifier and a tagger over one encoder, learned together."""
