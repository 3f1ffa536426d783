"""A small synthetic corpus of phone calls: meanings without spans, and what a recogniser made of the words."""

import random

FOODS = ["thai", "greek", "polish", "korean", "basque", "danish", "cuban", "welsh", "swiss", "irish"]
_NOISE = ["tie", "week", "police", "career", "ask", "the", "uh", "wish", "good"]


def network(food, rival, chance):
    """A request in which the food itself has this chance."""
    return {"network": [[["i", 1]], [["want", 1]], [[rival, 1 - chance], [food, chance]], [["food", 1]]]}


def examples():
    """The last food is rare, and always heard well."""
    draw = random.Random(0)
    heard = [(food, draw.uniform(0.1, 1)) for food in FOODS[:-1] for _ in range(12)] + [(FOODS[-1], 1.0)] * 3
    orders = [
        {
            "text": f"i want {food} food",
            "asr": network(food, draw.choice(_NOISE), chance),
            "segments": [{"attribute": "food", "value": food}],
        }
        for food, chance in heard
    ]
    thanks = {"text": "thank you", "asr": {"nbest": [{"text": "thank you", "p": 1}]}}
    return orders + [{**thanks, "segments": [{"attribute": "act", "value": "thanks"}]}] * 20
