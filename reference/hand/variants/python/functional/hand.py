from dataclasses import InitVar, dataclass, field
from functools import reduce

from runs import runs


def require(condition, error):
    if not condition:
        raise error


@dataclass
class Hand:
    capacity: InitVar[int]
    cards: list = field(init=False)
    num_cards: int = 0

    def __post_init__(self, capacity):
        self.cards = [None] * capacity

    def live(self):
        return self.cards[: self.num_cards]

    def replace(self, cards):
        self.cards[: len(cards)] = cards
        self.num_cards = len(cards)

    def get_num_cards(self):
        return len(self.live())

    def add_card(self, card):
        require(card is not None, ValueError)
        require(self.num_cards < len(self.cards), RuntimeError)
        self.replace(self.live() + [card])

    def __str__(self):
        return "[{}]".format(", ".join([card.get_abbrev() for card in self.live()]))

    def get_card(self, index):
        require(-1 < index < self.num_cards, ValueError)
        return self.live()[index]

    def play_card(self, index):
        card = self.get_card(index)
        self.replace([other for place, other in enumerate(self.live()) if place != index])
        return card

    def high_card(self):
        return reduce(lambda best, card: card if card.get_value() > best.get_value() else best, self.live())

    def num_cards_of_rank(self, rank):
        return sum(card.get_rank() == rank for card in self.live())

    def has_flush(self):
        suits = [card.get_suit() for card in self.live()]
        return min(suits) == max(suits)

    def has_pair(self):
        return runs(self.live(), 2) > 0

    def has_two_pairs(self):
        return runs(self.live(), 2) > 1

    def has_three_of_a_kind(self):
        return runs(self.live(), 3) > 0

    def has_four_of_a_kind(self):
        return runs(self.live(), 4) > 0

    def hand_type(self):
        tests = (self.has_pair, self.has_two_pairs, self.has_three_of_a_kind, self.has_flush, self.has_four_of_a_kind)
        return max(number * test() for number, test in enumerate(tests, 1))
