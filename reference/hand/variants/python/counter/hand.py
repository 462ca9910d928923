from collections import Counter


class HandFull(RuntimeError):
    """There is no room for another card."""


class Hand:
    def __init__(self, max_cards):
        self._cards = max_cards * [None]
        self._num_cards = 0

    def __iter__(self):
        return iter(self._cards[: self._num_cards])

    def __len__(self):
        return self._num_cards

    get_num_cards = __len__

    def add_card(self, card):
        if not card:
            raise ValueError(card)
        try:
            self._cards[len(self)] = card
        except IndexError:
            raise HandFull from None
        self._num_cards += 1

    def __repr__(self):
        return f"[{', '.join(card.get_abbrev() for card in self)}]"

    def get_card(self, index):
        try:
            return dict(enumerate(self))[index]
        except KeyError:
            raise ValueError(index) from None

    def play_card(self, index):
        card = self.get_card(index)
        self._cards = self._cards[:index] + self._cards[index + 1 :] + [None]
        self._num_cards -= 1
        return card

    def high_card(self):
        return max(self, key=lambda card: card.value, default=None)

    def num_cards_of_rank(self, rank):
        return Counter(card.rank for card in self)[rank]

    def has_flush(self):
        return len(Counter(card.suit for card in self)) <= 1

    def _shape(self):
        return [count for _, count in Counter(card.rank for card in self).most_common(2)] + [0, 0]

    def has_pair(self):
        return self._shape()[0] > 1

    def has_two_pairs(self):
        return self._shape()[1] > 1

    def has_three_of_a_kind(self):
        return self._shape()[0] > 2

    def has_four_of_a_kind(self):
        return self._shape()[0] > 3

    def hand_type(self):
        match self._shape():
            case [most, *_] if most > 3:
                return 5
            case _ if self.has_flush():
                return 4
            case [3, *_]:
                return 3
            case [2, 2, *_]:
                return 2
            case [most, *_]:
                return most - 1
