import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.blinding import hand_edits
from comparisons.blinding.engine import blind
from comparisons.blinding.policy import Policy
from tests.blinding.test_cases import CASES

SENTENCES = sorted(
    {part for case in CASES for part in re.split(r"(?<=\w\w\.) (?=[A-ZА-Я])", case["answer"])}
)
SCRAPS = [
    *"[]()*_`|<>#\\&\n ",
    "**",
    "word",
    "слово",
    "12",
    "1. ",
    "- ",
    "[1]",
    "<b>",
    "</b>",
    ". ",
    ", ",
]

systems = st.sampled_from(sorted({case["system"] for case in CASES}))
policies = st.builds(
    Policy, style=st.sampled_from(["house", "as-written"]), source_marks=st.booleans()
)
answers = st.builds(
    str.join,
    st.sampled_from([" ", "\n", "\n\n", "\n- "]),
    st.lists(st.sampled_from(SENTENCES), max_size=5),
)
rubble = st.lists(
    st.sampled_from(SENTENCES) | st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=12
).map("".join)


def letters(text):
    return Counter(re.findall(r"[a-zа-я0-9]", text.lower().replace("ё", "е")))


@settings(max_examples=300)
@given(answers, systems, policies)
def test_blinding_twice_equals_blinding_once(answer, system, policy):
    once = blind(answer, "", system, policy)
    twice = blind(once.source, "", system, policy)
    assert (twice.text, twice.html) == (once.text, once.html)


@settings(max_examples=400)
@given(answers | rubble, systems, policies)
def test_every_word_that_went_is_in_a_logged_edit(answer, system, policy):
    blinded = blind(answer, "", system, policy)
    untouched = list(re.sub(r"&#?\w+;|<br>", lambda match: " " * len(match[0]), answer))
    for edit in blinded.edits:
        assert 0 <= edit.start <= edit.end <= len(answer)
        untouched[edit.start : edit.end] = " " * (edit.end - edit.start)
    # What no edit covers is still there, in the same order.
    remaining = iter(blinded.text.lower().replace("ё", "е"))
    expected = re.findall(r"[a-zа-я0-9]", "".join(untouched).lower().replace("ё", "е"))
    assert all(letter in remaining for letter in expected)
    # And the log accounts for each letter that is not.
    went = letters(answer) - letters(blinded.source)
    assert not went - sum((letters(edit.before) for edit in blinded.edits), Counter())


@given(rubble, rubble, rubble)
def test_a_hand_edit_gives_back_exactly_what_was_typed(common, old, new):
    original, typed = common + old + common, common + new + common
    assert hand_edits.rewritten(original, hand_edits.replacements(original, typed)) == typed
