import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from typeind.fca.sets import as_key, in_most, mask_of, members, transpose


@given(st.sets(st.integers(0, 70)) | st.sets(st.integers(0, 5_000)))
@example(set(range(0, 300_000, 2)))
@example(set(range(0, 300_000, 1_001)))
def test_members_undoes_mask_of(indices):
    mask = mask_of(iter(indices))
    assert mask.bit_count() == len(indices)
    assert members(mask) == sorted(indices)


def test_mask_of_ignores_repeats():
    assert mask_of([9, 0, 9]) == 0b10_0000_0001


@given(st.integers(0, 40), st.data())
def test_transpose_swaps_rows_and_columns(width, data):
    masks = data.draw(st.lists(st.integers(0, (1 << width) - 1), max_size=30))
    assert transpose(masks, width) == [
        sum((mask >> bit & 1) << index for index, mask in enumerate(masks)) for bit in range(width)
    ]


@given(st.sets(st.integers(0, 9)), st.lists(st.sets(st.integers(0, 9)), max_size=20))
def test_in_most_agrees_with_counting(among, sets):
    counts = {member: sum(member in own for own in sets) for member in among}
    best = [member for member in sorted(among) if counts[member] == max(counts.values())]
    assert members(in_most(mask_of(among), map(mask_of, sets))) == best


def test_keys_tell_masks_apart():
    assert len({as_key(mask) for mask in range(1_000)}) == 1_000


@pytest.mark.parametrize(
    "call",
    [
        lambda: members(-1),
        lambda: mask_of([3, -1]),
        lambda: transpose([0b100], 2),
        lambda: transpose([-1], 2),
    ],
)
def test_impossible_masks_are_refused(call):
    with pytest.raises(ValueError, match=r"negative|does not fit"):
        call()
