"""Deal a hand and look at it. Run it with: python demo.py"""

from deck import Deck
from hand import Hand


def main() -> None:
    deck = Deck()
    deck.shuffle()
    hand = Hand(5)
    for _ in range(5):
        hand.add_card(deck.deal_card())
    print("Your hand:", hand)
    print("Total value:", hand.get_total_value())
    print("High card:", hand.high_card())
    print("Played:", hand.play_card(0))
    print("Left:", hand)


if __name__ == "__main__":
    main()
