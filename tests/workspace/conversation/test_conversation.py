import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.labelling import labelled
from tests.talking import in_order, talker_at

ONE, TWO = Stranger(1), Stranger(2)
TURNS = (
    Turn(0, 3, "Ada", 0.99),
    Turn(3, 6, ONE),
    Turn(7, 9, "Ada", 0.7),
    Turn(10, 14, TWO),
    Turn(15, 16, Stranger()),
)
START = Conversation().with_turns(TURNS)

times, places = st.floats(0, 17), st.integers(0, 99)
talkers = st.sampled_from(["Ada", "Bo", ONE, TWO, Stranger()])
edits = st.one_of(
    st.builds(lambda time: lambda now: now.split(time), times),
    st.builds(lambda a, b, who: lambda now: now.add(a, b, who), times, times, talkers),
    st.builds(lambda a, b: lambda now: now.rename(a, b), talkers, talkers),
    st.builds(lambda n: lambda now: now.delete([n % len(now.turns)]), places),
    st.builds(lambda n, who: lambda now: now.give([n % len(now.turns)], who), places, talkers),
    st.builds(lambda n: lambda now: now.join(0, n % len(now.turns)), places),
    st.builds(
        lambda n, end, t: lambda now: now.move_edge(n % len(now.turns), end, t), places, st.booleans(), times
    ),
)


def spans(conversation):
    return [(turn.start, turn.end) for turn in conversation.turns]


def who(conversation):
    return [turn.talker for turn in conversation.turns]


@given(st.lists(edits, max_size=12))
def test_any_edits_leave_the_turns_in_order_and_outlast_labelling_again(steps):
    now = START
    for step in steps:
        now = step(now) if now.turns else now
    again = labelled(now, [Turn(n, n + 1, "Zed", 0.5) for n in range(17)])
    for conversation in now, again:
        assert in_order(conversation.turns)
        assert all(turn.seconds > 0.09 for turn in conversation.turns)
    for time in np.arange(0.0137, 17, 0.25):
        if any(start < time < end for start, end in now.edited):
            assert talker_at(again.turns, time) == talker_at(now.turns, time)


def test_a_shared_boundary_moves_for_both_and_a_free_one_pushes_its_neighbour():
    assert spans(START.move_edge(0, True, 2))[:2] == [(0, 2), (2, 6)]
    assert spans(START.move_edge(1, True, 5))[1:3] == [(3, 5), (7, 9)]
    assert spans(START.move_edge(1, True, 8))[1:3] == [(3, 8), (8, 9)]
    assert spans(START.move_edge(2, False, 0))[1:3] == [(3, 3.1), (3.1, 9)]


def test_split_join_and_add():
    assert spans(START.split(12))[3:5] == [(10, 12), (12, 14)]
    assert START.split(6.5) is START.split(2.95) is START
    assert START.join(0, 2).turns[0] == Turn(0, 9, "Ada", checked=True)
    assert START.split(1).join(0, 1).turns == TURNS
    assert START.add(6.5, 12, "Bo").turns[2] == Turn(6.5, 7, "Bo", checked=True)


def test_naming_a_person_renames_only_them_and_checks_nothing():
    named = START.rename(ONE, "Cy")
    assert who(named) == ["Ada", "Cy", "Ada", TWO, Stranger()]
    assert not any(turn.checked for turn in named.split(1).move_edge(2, True, 6.5).turns)
    assert [turn.checked for turn in named.give([2]).turns] == [False, False, True, False, False]


def test_the_doubtful_turns_come_round_until_they_are_checked():
    assert [START.next_doubtful(after) for after in range(5)] == [2, 2, 4, 4, 2]
    assert START.give([2, 4]).next_doubtful(0) is None


def test_strangers_keep_their_numbers_and_names_when_labelled_again():
    swapped = [Turn(3, 6, TWO), Turn(10, 14, ONE), Turn(20, 25, Stranger(3))]
    assert who(labelled(START, swapped)) == [ONE, TWO, Stranger(3)]
    renamed = START.rename(TWO, "Cy").rename("Ada", "Dee")
    assert who(labelled(renamed, [Turn(0, 3, "Ada"), *swapped])) == ["Dee", ONE, "Cy", Stranger(3)]


def test_merged_people_stay_merged_but_one_who_was_two_can_be_parted():
    assert who(labelled(START.rename(TWO, ONE), TURNS))[1::2] == [ONE, ONE]
    lumped = Conversation().with_turns([Turn(0, 10, ONE)]).rename(ONE, "Cy")
    assert who(labelled(lumped, [Turn(0, 6, ONE), Turn(6, 10, TWO)])) == ["Cy", TWO]


def test_names_come_back_after_a_labelling_that_lumped_people_together():
    found = [Turn(0, 6, ONE), Turn(6, 10, TWO), Turn(10, 13, Stranger(3))]
    named = Conversation().with_turns(found).rename(ONE, "Al").rename(TWO, "Bea").rename("Bea", "Beatrix")
    lumped = labelled(named, [Turn(0, 13, ONE)])
    assert who(labelled(lumped, found))[:2] == ["Al", "Beatrix"]


def test_the_names_in_turns_that_were_opened_outlast_labelling_again():
    opened = START.taking(Conversation().with_turns([Turn(0, 5, "Al"), Turn(5, 10, "Bea")]))
    assert who(labelled(opened, [Turn(0, 6, TWO), Turn(6, 10, ONE)])) == ["Al", "Bea"]


def test_a_deleted_turn_does_not_come_back():
    assert spans(labelled(START.delete([1]), TURNS)) == [(0, 3), (7, 9), (10, 14), (15, 16)]
