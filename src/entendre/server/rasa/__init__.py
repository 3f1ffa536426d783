"""Rasa's HTTP contract: its routes, its replies, and Duckling's values within them."""
