import random
import time
from dataclasses import dataclass

VALUES = {
    "Ace": 1,
    "Two": 2,
    "Three": 3,
    "Four": 4,
    "Five": 5,
    "Six": 6,
    "Seven": 7,
    "Eight": 8,
    "Nine": 9,
    "Ten": 10,
    "Jack": 10,
    "Queen": 10,
    "King": 10,
}


@dataclass
class Card:
    face: str
    suit: str

    def __str__(self):
        return f"{self.face} of {self.suit}"


class DeckOfCards:
    def __init__(self):
        self._pile = [Card(f, s) for s in ("Spades", "Hearts", "Clubs", "Diamonds") for f in VALUES]
        self._dealt = []

    def shuffle(self):
        self._pile = random.sample(self._pile + self._dealt, 52)
        self._dealt = []

    def deal_card(self):
        if not self._pile:
            return None
        self._dealt.append(self._pile.pop(0))
        return self._dealt[-1]

    def cards_left(self):
        return len(self._pile)

    def __eq__(self, other):
        return isinstance(other, DeckOfCards) and self._pile == other._pile

    def __str__(self):
        return f"Deck ({self.cards_left()} cards): " + "; ".join(map(str, self._pile))


class HandOfCards:
    def __init__(self, max_cards):
        self._slots = [None] * max_cards
        self._first_empty = 0

    def get_cards(self):
        return self._slots[: self._first_empty]  # a copy, so the real list stays private

    def add_card(self, card):
        if self._first_empty < len(self._slots):
            self._slots[self._first_empty] = card
            self._first_empty += 1

    def has_pair(self):
        seen = set()
        for card in self.get_cards():
            if card.face in seen:
                return True
            seen.add(card.face)
        return False

    def is_flush(self):
        return len({card.suit for card in self.get_cards()}) == 1

    def sum_faces(self):
        return sum(VALUES[card.face] for card in self.get_cards())

    def check_full_house(self):
        f = sorted(card.face for card in self.get_cards())
        if len(f) != 5 or f[0] == f[4]:
            return False
        return f[0] == f[1] and f[3] == f[4] and f[2] in (f[1], f[3])

    def __str__(self):
        return "[" + ", ".join(map(str, self.get_cards())) + "]"


def name(seat):
    return "You" if seat == 0 else f"Player {seat}"


def main():
    deck = DeckOfCards()
    print("🃏 Game night! 🃏")
    players = int(input("How many players, counting you? "))
    hands = [HandOfCards(15) for _ in range(players)]
    print("Shuffling... 🔀")
    time.sleep(0.3)
    deck.shuffle()
    seat = 0
    while deck.cards_left() > 0:
        hands[seat].add_card(deck.deal_card())
        if hands[seat].has_pair():
            print(f"🏆 {name(seat)} won with a pair! {hands[seat]}")
            break
        seat = (seat + 1) % players
    else:
        print("🤝 Out of cards, it's a tie.")

    wanted = {"flush": HandOfCards.is_flush, "full house": HandOfCards.check_full_house}
    shuffles = 0
    while wanted:
        shuffles += 1
        deck.shuffle()
        for hand in [HandOfCards(5) for _ in range(5)]:
            for _ in range(5):
                hand.add_card(deck.deal_card())
            for kind in list(wanted):
                if wanted[kind](hand):
                    print(f"✨ It took {shuffles} shuffle(s) to see a {kind}: {hand}")
                    del wanted[kind]

    time.sleep(0.3)
    players = int(input("🎰 Blackjack time! How many players now? "))
    hands = [HandOfCards(15) for _ in range(players)]
    deck.shuffle()
    for hand in hands:
        hand.add_card(deck.deal_card())
        hand.add_card(deck.deal_card())
    you = hands[0]
    print(f"You have {you} = {you.sum_faces()}")
    while you.sum_faces() < 21 and deck.cards_left() > 0:
        if not input("Another card? (y/n) ").lower().startswith("y"):
            break
        for hand in hands:
            if deck.cards_left() > 0:
                hand.add_card(deck.deal_card())
        print(f"You have {you} = {you.sum_faces()}")
    if you.sum_faces() > 21:
        print("💥 Busted! You lost.")
        return
    for seat, hand in enumerate(hands):
        print(f"{name(seat)}: {hand} = {hand.sum_faces()}")
    still_in = [seat for seat in range(players) if hands[seat].sum_faces() <= 21]
    best = max(still_in, key=lambda seat: hands[seat].sum_faces())
    if best == 0:
        print("🎉 You win, congratulations! 🎉")
    else:
        print(f"😢 {name(best)} wins this one.")


if __name__ == "__main__":
    main()
