"""A small synthetic corpus of orders, whose meaning is nested."""

import random

from entendre.formats.markup import parse_markup

COUNTS, SIZES, TOPPINGS = (
    ["one", "two", "three"],
    ["large", "small", "medium"],
    ["ham", "olives", "onions", "tuna"],
)


def examples(count=120):
    draw = random.Random(0)

    def pizza():
        topping = draw.choice(["with [{}](topping)", "without [{}](-topping)"]).format(draw.choice(TOPPINGS))
        return f"[[{draw.choice(COUNTS)}](count) [{draw.choice(SIZES)}](size) {topping}](@pizza)"

    def order():
        return draw.choice(["I want ", "get me ", ""]) + " and ".join(pizza() for _ in range(draw.randint(1, 3)))

    def delivery():
        place = f"[[{draw.choice(['my', 'her'])}](owner) office](@place)"
        return f"deliver to [the car park near {place}](where>@place)" if draw.random() < 0.5 else f"deliver to {place}"

    records = [parse_markup(order(), "order") for _ in range(count // 2)]
    records += [parse_markup(delivery(), "deliver") for _ in range(count // 4)]
    return records + [
        parse_markup(f"[{order()}](!order) then [{delivery()}](!deliver)", "order") for _ in range(count // 4)
    ]


def outline(frame, segments):
    """A frame as short text."""
    parts = [
        f"{element.name}:{outline(element.frame, segments)}"
        if element.frame
        else f"{element.name}->{element.ref}"
        if element.segment is None
        else f"{segments[element.segment].mode}{segments[element.segment].value}"
        for element in frame.elements
    ]
    return f"{frame.name}({' '.join(parts)})"
