from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.segments.agreement import Agreement, agreement, matches

segments = st.tuples(st.integers(0, 12), st.integers(1, 8)).map(lambda pair: (pair[0], sum(pair)))
layers = st.lists(segments, max_size=5)


def seconds_in(*segments):
    return {second for begin, end in segments for second in range(begin, end)}


def overlap(a, b):
    return Fraction(len(seconds_in(a) & seconds_in(b)), len(seconds_in(a, b)))


def every_pairing(first, second):
    if not first:
        yield []
        return
    yield from every_pairing(first[1:], second)
    for at, other in enumerate(second):
        if overlap(first[0], other) >= Fraction(1, 2):
            yield from ([(first[0], other), *rest] for rest in every_pairing(first[1:], second[:at] + second[at + 1 :]))


def merit(pairs):
    return len(pairs), sum(overlap(a, b) for a, b in pairs)


def test_a_worked_example():
    found = agreement([(0, 4), (10, 12), (20, 30)], [(1, 4), (20, 22), (22, 31), (40, 41)])
    assert found == Agreement(2, 1, 2, 4 / 7, 13 / 18, 1.5, 0.5)


def test_the_best_single_pair_gives_way_to_two_pairs():
    assert matches([(0, 10), (4, 14)], [(1, 11), (0, 6)]) == [(0, 1), (1, 0)]


def test_what_is_undefined_is_none():
    assert agreement([], []) == Agreement(0, 0, 0, None, None, None, None)
    assert agreement([(0, 1)], [(1, 2)]) == Agreement(0, 1, 1, 0, 0, None, None)


@given(layers, layers.filter(bool))
def test_it_equals_trying_every_pairing_and_counting_seconds(first, second):
    found, pairings = agreement(first, second), list(every_pairing(first, second))
    best = max(map(merit, pairings))
    assert merit([(first[i], second[j]) for i, j in matches(first, second)]) == best
    assert found.matched == best[0]
    both, either = seconds_in(*first) & seconds_in(*second), seconds_in(*first, *second)
    assert found.temporal_overlap == pytest.approx(len(both) / len(either))
    if found.matched:
        differences = [
            pytest.approx([sum(abs(a[edge] - b[edge]) for a, b in pairs) / len(pairs) for edge in (0, 1)])
            for pairs in pairings
            if merit(pairs) == best
        ]
        assert [found.begin_difference_s, found.end_difference_s] in differences


@given(layers, layers)
def test_order_does_not_matter(first, second):
    found = agreement(first, second)
    assert agreement(second[::-1], first) == replace(found, only_first=found.only_second, only_second=found.only_first)


@given(layers, layers)
def test_the_unit_and_origin_of_time_do_not_change_the_matches(first, second):
    moved = [[(3000 + begin * 0.04, 3000 + end * 0.04) for begin, end in layer] for layer in (first, second)]
    assert agreement(*moved).matched == agreement(first, second).matched


@given(layers.filter(bool))
def test_a_layer_agrees_with_itself(layer):
    assert agreement(layer, layer) == Agreement(len(layer), 0, 0, 1, 1, 0, 0)
