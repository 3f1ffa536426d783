import itertools
import logging
from operator import ge, gt, le, lt

import pytest
from frames.building import drawn, pizzeria, turn
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET

import entendre
from entendre import limits
from entendre.domain import Attribute, Corpus, Domain, ElementType, Entry, FrameType, Rules
from entendre.errors import EntendreError
from entendre.frames.annotation import annotate, with_trees
from entendre.frames.composers import train_composer
from entendre.frames.evocation import Units
from entendre.frames.rules import RulesComposer
from entendre.frames.stretches import cut
from entendre.records import Record, Segment, walk
from entendre.validation import to_record

ORDER = turn(
    ("two", "count", {"value": 2}),
    "with",
    ("ham", "topping"),
    "and",
    ("one", "count", {"value": 1}),
    ("no olives", "topping", {"mode": "-", "value": "olives"}),
    intent="order",
)
LINK = "link(O, item, P) :- frame(O, order), frame(P, pizza).\n"
LINKED = "order(item:pizza(count=0, topping=1), item:pizza(count=2, topping=3))"


def trees(rules="", record=ORDER):
    return drawn(to_record(annotate(pizzeria(rules), [record])[0]).frames)


def test_with_no_rules_frames_link_as_declared_and_keep_their_own_elements():
    assert trees() == LINKED


def test_an_element_said_before_its_frame_waits_for_it():
    record = turn(("ham", "topping"), ("two", "count"), intent="order")
    assert trees(record=record) == "order(item:pizza(topping=0, count=1))"


def test_the_closest_conceptual_unit_wins():
    record = turn(("ham", "topping", {"specifier": "half"}), ("egg", "topping", {"specifier": "other"}))
    assert trees(record=record) == "pizza(half=0, topping=1)"


def test_lexical_units_ignore_case_and_need_whole_words():
    assert trees(record=turn("At  HOME please", intent="order")) == "order(to:address())"
    assert trees(record=turn("at homes", intent="order")) == "order()"


def test_a_segment_that_evokes_nothing_stays_in_the_intent():
    record = turn(("soon", "time"), intent="order")
    record.segments.append(Segment(attribute="street", value="High Street"))
    assert trees(record=record) == "order(time=0, to:address(street=1))"


def test_segments_without_spans_are_composed_in_spoken_order():
    labels = [("topping", "olives"), ("count", 2), ("count", 1), ("topping", "ham")]
    segments = [Segment(attribute=attribute, value=value) for attribute, value in labels]
    [record] = annotate(pizzeria(), [Record(text="two with ham, one with olives", intent="order", segments=segments)])
    assert ([segment.value for segment in record.segments], drawn(record.frames)) == ([2, "ham", 1, "olives"], LINKED)


def test_rules_see_the_values_that_a_parse_would_give():
    domain = pizzeria(LINK + "delete(P) :- frame(P, pizza), value(P, N), N > 1. delete(E) :- value(E, ham).")
    domain.attributes = {"count": Attribute(type="number"), "topping": Attribute(values=[Entry("ham", ["bacon"])])}
    given = turn(("two", "count"), "and", ("one", "count"), ("bacon", "topping"), intent="order")
    for [record] in (annotate(domain, [given]), with_trees([given], domain)):
        assert drawn(record.frames) == "order(item:pizza(count=1))"
        assert all(segment.value is UNSET for segment in record.segments)


def test_a_turn_past_a_limit_is_named(monkeypatch):
    monkeypatch.setattr(limits, "RULE_NODES", 10)
    records = [turn(*[("one", "count")] * size, place=f"calls.jsonl:{size}") for size in (1, 2, 6, 3, 7)]
    with pytest.raises(EntendreError, match=r"calls\.jsonl:6: "):
        annotate(pizzeria(), records)


def test_an_undeclared_intent_takes_the_other_frames():
    assert trees(LINK, turn(("two", "count"), intent="query")) == "query(pizza:pizza(count=0))"


def test_out_of_scope_turns_get_no_frames():
    [record] = annotate(pizzeria(), [turn("at home", intent=None)])
    assert (record.intent, record.frames) == (None, [])


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", LINKED),
        (
            'rename(E, without) :- element(E, _, topping), mode(E, "-").',
            LINKED.replace("topping=3", "without=3"),
        ),
        ("delete(E) :- value(E, ham).", LINKED.replace(", topping=1", "")),
        ("delete(P) :- frame(P, pizza), value(P, N), N > 1.", "order(item:pizza(count=2, topping=3))"),
        ("delete(E) :- element(E, _, topping), value(E, N), N > 1.", LINKED),
        (
            "merge(P, Q) :- frame(P, pizza), frame(Q, pizza), P != Q.",
            "order(item:pizza(count=0, topping=1, count=2, topping=3))",
        ),
        (
            "move(E, P) :- value(E, olives), frame(P, pizza), value(P, 2).",
            "order(item:pizza(count=0, topping=1, topping=3), item:pizza(count=2))",
        ),
        (
            "create(P, half, E) :- element(E, P, topping), value(E, ham).",
            LINKED.replace("topping=1", "topping=1, half=1"),
        ),
        (
            "hungry :- intent(order). create(address) :- hungry, not concept(_, street).\n"
            "link(O, to, A) :- frame(O, order), frame(A, address).",
            LINKED[:-1] + ", to:address())",
        ),
    ],
)
def test_rules_create_delete_modify_and_link(rules, expected):
    assert trees(LINK + rules) == expected


def test_circular_links_still_give_a_tree():
    rules = LINK + "link(P, item, O) :- frame(O, order), frame(P, pizza)."
    assert trees(rules) == LINKED


def test_a_chain_of_links_is_cut_at_the_depth_limit():
    record = turn(*[("one", "count")] * (limits.DEPTH + 4))
    [annotated] = annotate(pizzeria("link(P, item, Q) :- frame(P, pizza), frame(Q, pizza)."), [record])
    assert len(list(walk(to_record(annotated).frames))) == limits.DEPTH + 4


def test_rules_that_undo_each_other_stop_and_are_named(caplog):
    rules = "rename(E, half) :- element(E, _, topping).\nrename(E, topping) :- element(E, _, half)."
    with caplog.at_level(logging.WARNING, "entendre"):
        assert "pizza(count=0" in trees(rules)
    assert "pizza.lp:11: this rule still changed frames" in caplog.text


def test_turns_grounded_together_get_what_each_gets_alone():
    rules = LINK + 'delete(E) :- element(E, _, topping), not mode(_, "-").'
    records = [ORDER, turn(("two", "count"), ("ham", "topping"), intent="order"), turn("at home")] * 2
    assert [drawn(each.frames) for each in annotate(pizzeria(rules), records)] == [
        trees(rules, record) for record in records
    ]


@pytest.mark.parametrize("words", ['"). act((0,0,n0)). %', "#script (python)", "a\\", "c0", "\0é"])
def test_a_callers_words_are_only_data(words):
    record = turn((words, "topping"), intent="order")
    assert trees(LINK + "delete(E) :- value(E, order).", record) == "order(item:pizza(topping=0))"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("delete(X) :- frame(X pizza).", "syntax error"),
        ("delete(X) :- frame(X, pizza)", "syntax error"),
        ("delete(X) :- frame(X, piza).", "unknown frame 'piza'; did you mean 'pizza'"),
        ("link(X, lid, X) :- frame(X, pizza).", "unknown element 'lid'"),
        ("create(N) :- intent(N).", "write the name"),
        ("delete(pizza).", "needs a variable"),
        ("delete(X) :- framed(X).", "no rule defines framed/1"),
        ("remove(X) :- frame(X, pizza).", "neither used nor an action"),
        ("frame(X, order) :- frame(X, pizza).", "cannot conclude frame/2"),
        ("delete(X) :- not frame(X, pizza).", "nothing says what X is"),
        ("delete(X) :- frame(X, pizza), frame(Y, pizza), X < Y.", "compares by order"),
        ("a :- not b. b :- not a. create(order) :- a.", "depends on itself"),
        ("#script (python)\nprint(1)\n#end.", "no directives"),
        ("#const n = 1.", "no directives"),
        ("delete(X) :- value(X, @f()).", "no directives"),
        ("delete(X) :- value(X, 1..9).", "no directives"),
        ("delete(X) :- value(X, café).", "between .quotes."),
        ("delete(X) :- value(X, N), value(_, N + 1).", "cannot stand in a rule"),
        ("delete(X) :- value(X, f(a)).", "cannot stand in a rule"),
        ("delete(X) :- value(X, (a; b)).", "cannot stand in a rule"),
        ("delete(X) :- value(X, 4294967298).", "the number 4294967298"),
        ("delete(X) :- value(X, 0x100000002).", "the number 0x100000002"),
        ("delete(X) :- value(X, -a).", "cannot stand in a rule"),
        ("-delete(X) :- frame(X, _).", "cannot stand in a rule"),
        ("{ create(order) }.", "cannot stand in a rule"),
        ("create(order); create(pizza).", "cannot stand in a rule"),
        (":- intent(order).", "cannot stand in a rule"),
        ("a(" + "f(" * 5000 + "1" + ")" * 5001 + ".", "shorter rules"),
    ],
)
def test_a_faulty_rule_is_refused_at_its_line(rule, message):
    with pytest.raises(EntendreError, match=message) as refusal:
        trees('% a "comment", with #1 and é\n' + LINK + rule)
    assert refusal.value.place == "shop/pizza.lp:12"


def test_a_ground_program_is_no_rule():
    with pytest.raises(EntendreError, match="syntax error"):
        trees("asp 1 0 0\n1 0 1 1 0 0\n0\n")


def test_rules_cannot_include_a_file(tmp_path):
    (tmp_path / "more.lp").write_text(LINK)
    with pytest.raises(EntendreError, match="no directives"):
        trees(f'%* *% #include "{tmp_path / "more.lp"}".')


def test_rules_inside_a_model_file_are_checked_on_loading():
    model = entendre.train(Corpus(records=[ORDER], domain=pizzeria(LINK)), engine="2+1")
    assert drawn(entendre.Model.from_bytes(model.to_bytes()).parse(ORDER.text).frames) == LINKED
    assert b"shop" not in model.to_bytes()
    model._pipeline.composer.rules = [Rules("#script (python) #end.")]
    with pytest.raises(EntendreError, match="no directives"):
        entendre.Model.from_bytes(model.to_bytes())


def test_an_action_on_the_wrong_kind_of_node_names_its_rule():
    with pytest.raises(EntendreError, match=r"pizza\.lp:10: move needs P to be an element"):
        trees("move(P, P) :- frame(P, pizza).")


def test_a_rule_that_would_ground_for_ever_is_refused_beforehand():
    conditions = ", ".join(f"element(E{index}, F{index}, N{index})" for index in range(30))
    with pytest.raises(EntendreError, match=r"pizza\.lp:10 and the others could match"):
        trees(f"delete(E0) :- {conditions}.")


def test_a_flood_of_actions_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RULE_ACTIONS", 100)
    with pytest.raises(EntendreError, match="more than 100 actions"):
        trees("link(P, item, Q) :- frame(P, pizza), frame(Q, pizza).", turn(*[("one", "count")] * 11))


@pytest.mark.parametrize(
    ("rules", "segments", "makers"),
    [("link(P, item, Q) :- frame(P, pizza), frame(Q, pizza).", 11, r"pizza\.lp:10"), ("", 51, "units")],
)
def test_a_flood_of_frames_and_elements_is_refused(monkeypatch, rules, segments, makers):
    monkeypatch.setattr(limits, "RULE_NODES", 100)
    with pytest.raises(EntendreError, match=f"{makers}.* more than 100 frames and elements"):
        trees(rules, turn(*[("one", "count")] * segments))


def test_helpers_that_square_each_others_matches_are_refused_at_once():
    chain = "".join(f"h{at + 1}(A, B, C, D) :- h{at}(A, B, _, _), h{at}(_, _, C, D)." for at in range(200))
    with pytest.raises(EntendreError, match="could match"):
        trees("h0(X, X, X, X) :- frame(X, _)." + chain + "delete(X) :- h200(X, _, _, _).")


def test_a_turn_is_not_grounded_with_a_rule_that_only_another_turn_can_afford():
    conditions = ", ".join(f"element(E{index}, _, _)" for index in range(9))
    domain = pizzeria(f"create(address) :- {conditions}, intent(query).")
    records = [turn(("two", "count"), intent="query"), turn(*[("two", "count")] * 40, intent="order")]
    program = RulesComposer.of(domain).program
    graphs = [Units(domain.frames).evoke(cut([record])[0], record.intent) for record in records]
    batches = program._batches(list(map(program._symbols.facts, graphs)))
    assert [list(batch.values()) for batch in batches] == [[[0]], [[]]]


@pytest.mark.parametrize("number", [-(2**40), -3, -2.5, -2, 0, 2, 2.0, 2.5, 3, 2**40])
def test_every_number_compares_as_a_number(number):
    record = turn(("some", "count", {"value": number}))
    for (sign, holds), bound in itertools.product({"<": lt, "<=": le, ">": gt, ">=": ge}.items(), (-2, 2)):
        rules = f"delete(P) :- frame(P, pizza), value(P, N), N {sign} {bound}. create(order) :- value(_, N), N > 2."
        assert ("pizza" not in trees(rules, record)) == holds(number, bound)


@pytest.mark.parametrize(("value", "written"), [(7, "7"), (-7, "-7"), (2.5, '"2.5"'), (2**40, f'"{2**40}"')])
def test_a_rule_can_name_any_number(value, written):
    rules = f"delete(P) :- frame(P, pizza), value(P, {written})."
    assert [trees(rules, turn(("n", "count", {"value": each}))) for each in (value, 8)] == ["", "pizza(count=0)"]


def test_a_number_that_a_helper_states_is_compared_too():
    assert "address" in trees("most(3). create(address) :- most(N), N > 2.")


def test_an_element_cannot_take_an_unknown_frame():
    domain = Domain(frames={"order": FrameType(elements={"item": ElementType(frames=["pie"])})})
    with pytest.raises(EntendreError, match="unknown frame 'pie'"):
        annotate(domain, [])


def test_the_rules_composer_needs_frames():
    with pytest.raises(EntendreError, match="no `frames`"):
        train_composer("rules", [Record(text="a")], Domain())


_PIECES = st.sampled_from(
    [
        *[
            "frame(X, pizza)",
            "frame(Y, _)",
            "element(E, X, N)",
            "takes(E, Y)",
            "value(E, 2)",
            "h(X)",
            "X != Y",
        ],
        *["link(X, item, Y)", "link(E, Y)", "merge(X, Y)", "move(E, Y)", "delete(X)", "create(pizza, E)"],
        *[
            " :- ",
            " :- ",
            ", ",
            ", ",
            ".",
            ".\n",
            "not ",
            '"',
            "%",
            "%*",
            "*%",
            "(",
            ")",
            "-",
            "é",
            "\\",
            "_",
            "9" * 12,
        ],
    ]
)
_CONDITIONS = "frame(X, _), frame(Y, _), element(E, _, _)"
_HEADS = [
    "link(X, item, Y)",
    "link(E, Y)",
    "merge(X, Y)",
    "move(E, Y)",
    "delete(X)",
    "create(pizza, E)",
    "rename(X, order)",
]
_FILTERS = ["", ", X != Y", ", value(X, 2)", ", not takes(_, Y)", ', mode(E, "-")', ", frame(Y, order)"]
_SOUND = st.builds(f"{{}} :- {_CONDITIONS}{{}}.".format, st.sampled_from(_HEADS), st.sampled_from(_FILTERS))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.one_of(st.lists(_PIECES, max_size=12), st.lists(_SOUND, max_size=4), st.text().map(list)).map("".join))
def test_any_rules_give_a_well_formed_tree_or_a_refusal(rules):
    try:
        [record] = annotate(pizzeria(rules), [ORDER])
    except EntendreError:
        return
    assert to_record(record).frames[0].name == "order"
