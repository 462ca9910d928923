from itertools import groupby


def runs(cards, length):
    """How many runs of at least this length the sorted ranks have."""
    ranks = sorted(card.get_rank() for card in cards)
    return sum(len(list(run)) >= length for _, run in groupby(ranks))
