from __future__ import annotations

from enum import IntEnum
from itertools import combinations

from .card import Card


class Kind(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIRS = 2
    THREE_OF_A_KIND = 3
    FLUSH = 4
    FOUR_OF_A_KIND = 5


class Pile:
    __slots__ = ("cards", "num_cards")

    def __init__(self, capacity: int) -> None:
        self.cards: list[Card | None] = [None] * capacity
        self.num_cards = 0

    def get_num_cards(self) -> int:
        return self.num_cards

    def add_card(self, card: Card | None) -> None:
        if self.num_cards == len(self.cards):
            raise RuntimeError("full")
        if card is None:
            raise ValueError("no card")
        self.cards[self.num_cards], self.num_cards = card, self.num_cards + 1

    def get_card(self, index: int) -> Card:
        if 0 <= index < self.num_cards:
            return self.cards[index]
        raise ValueError("no such card")

    def play_card(self, index: int) -> Card:
        card = self.get_card(index)
        self.num_cards -= 1
        while index < self.num_cards:
            self.cards[index], self.cards[index + 1] = self.cards[index + 1], self.cards[index]
            index += 1
        return card


class Hand(Pile):
    __slots__ = ()

    @property
    def held(self) -> list[Card]:
        return self.cards[: self.num_cards]

    def __str__(self) -> str:
        return "[%s]" % ", ".join(map(Card.get_abbrev, self.held))

    def high_card(self) -> Card:
        values = [card.get_value() for card in self.held]
        return self.cards[values.index(max(values))]

    def num_cards_of_rank(self, rank: int) -> int:
        return [card.get_rank() for card in self.held].count(rank)

    def has_flush(self) -> bool:
        return all(left.get_suit() == right.get_suit() for left, right in zip(self.held, self.held[1:]))

    def matching(self, size: int) -> set[int]:
        ranks = [card.get_rank() for card in self.held]
        return {group[0] for group in combinations(ranks, size) if len(set(group)) == 1}

    def has_pair(self) -> bool:
        return bool(self.matching(2))

    def has_two_pairs(self) -> bool:
        return len(self.matching(2)) >= 2

    def has_three_of_a_kind(self) -> bool:
        return bool(self.matching(3))

    def has_four_of_a_kind(self) -> bool:
        return bool(self.matching(4))

    def hand_type(self) -> Kind:
        kind = Kind(min(len(self.matching(2)), 2))
        kind = Kind.THREE_OF_A_KIND if self.has_three_of_a_kind() else kind
        kind = Kind.FLUSH if self.has_flush() else kind
        return Kind.FOUR_OF_A_KIND if self.has_four_of_a_kind() else kind
