from deck_of_cards import DeckOfCards
from hand_of_cards import HandOfCards


def ask_players():
    while True:
        answer = input("How many players are at the table (2-10)? ").strip()
        if answer.isdigit() and 2 <= int(answer) <= 10:
            return int(answer)
        print("Sorry, I need a whole number from 2 to 10.")


def deal_hands(deck, players, cards, size):
    deck.shuffle()
    hands = [HandOfCards(size) for _ in range(players)]
    for hand in hands:
        for _ in range(cards):
            hand.add_card(deck.deal_card())
    return hands


def pair_game(deck):
    print("Welcome! The first player to get a pair wins this game.")
    hands = deal_hands(deck, ask_players(), 0, 14)
    while True:
        for number, hand in enumerate(hands, start=1):
            card = deck.deal_card()
            if card is None:
                print("The deck ran out and nobody has a pair, so it's a draw!")
                return
            hand.add_card(card)
            print(f"Player {number} draws the {card}.")
            if hand.has_pair():
                print(f"We have a winner! Player {number} got a pair: {hand}")
                return


def search(deck, name, test):
    print(f"\nNow I'll deal 5 cards to 5 players until somebody has a {name}...")
    tries = 0
    while True:
        tries += 1
        for number, hand in enumerate(deal_hands(deck, 5, 5, 5), start=1):
            if test(hand):
                print(f"Player {number} got a {name} after {tries} tries: {hand}")
                return


def twenty_one(deck):
    print("\nLast game! Get as close to 21 as you can. You are Player 1.")
    hands = deal_hands(deck, ask_players(), 2, 12)
    print(f"Your hand: {hands[0]} (total {hands[0].sum_faces()})")
    while hands[0].sum_faces() < 21:
        choice = input("Would you like to hit or stand? ").strip().lower()
        if choice == "stand":
            break
        if choice != "hit":
            print("Please type 'hit' or 'stand'.")
            continue
        for hand in hands:
            hand.add_card(deck.deal_card())
        print(f"Your hand: {hands[0]} (total {hands[0].sum_faces()})")
    if hands[0].sum_faces() > 21:
        print("Oh no, you went over 21. You lost!")
        return
    best = 0
    for i, hand in enumerate(hands):
        print(f"Player {i + 1} has {hand.sum_faces()}: {hand}")
        if hands[best].sum_faces() < hand.sum_faces() <= 21:
            best = i
    print(f"The winner is Player {best + 1} with {hands[best].sum_faces()} points.")
    print("Congratulations, that's you!" if best == 0 else "Better luck next time.")


if __name__ == "__main__":
    the_deck = DeckOfCards()
    pair_game(the_deck)
    search(the_deck, "flush", HandOfCards.is_flush)
    search(the_deck, "full house", HandOfCards.is_full_house)
    twenty_one(the_deck)
