from classes import DeckOfCards, HandOfCards


def banner(title):
    print("=" * 44)
    print(title.center(44))
    print("=" * 44)


def new_table(players, size, rounds):
    deck = DeckOfCards()
    deck.shuffle()
    hands = [HandOfCards(size) for _ in range(players)]
    for _ in range(rounds):
        for hand in hands:
            hand.add_card(deck.deal_card())
    return deck, hands


def main():
    banner("PART 1: FIRST PAIR")
    print("RULES: The first hand with a pair is the winner.")
    print("       If the deck runs out, the game is a draw.")
    count = int(input("Enter the number of players: "))
    deck, hands = new_table(count, 26, 0)
    turn = 0
    winner = None
    while winner is None and hands[turn].add_card(deck.deal_card()):
        if hands[turn].has_pair():
            winner = turn
        turn = (turn + 1) % count
    print("RESULT: DRAW" if winner is None else f"WINNER: Player #{winner + 1}")
    for i in range(count):
        print(f"  Player #{i + 1}: {hands[i]}")
    input("Press Enter to continue...")

    banner("PART 2: FLUSH AND FULL HOUSE")
    attempts = 1
    while not any(hand.is_flush() for hand in new_table(5, 5, 5)[1]):
        attempts += 1
    print("Attempts needed for a flush.......", attempts)
    attempts = 1
    while not any(hand.has_full_house() for hand in new_table(5, 5, 5)[1]):
        attempts += 1
    print("Attempts needed for a full house..", attempts)
    input("Press Enter to continue...")

    banner("PART 3: TWENTY-ONE")
    print("RULES: Go over 21 and you lose. Otherwise the highest sum wins.")
    count = int(input("Enter the number of players: "))
    deck, hands = new_table(count, 26, 2)
    choice = ""
    while choice != "2":
        print("YOUR CARDS:", hands[0])
        print("YOUR SUM:  ", hands[0].sum_faces())
        if hands[0].sum_faces() >= 21:
            break
        print("  1) Hit")
        print("  2) Stand")
        choice = input("Choice: ").strip()
        if choice == "1":
            for hand in hands:
                hand.add_card(deck.deal_card())
        elif choice != "2":
            print("That is not on the menu.")
    if hands[0].sum_faces() > 21:
        banner("BUST - YOU LOSE")
        return
    winner = 0
    for i in range(count):
        total = hands[i].sum_faces()
        print(f"  Player #{i + 1}: {total}" + (" (BUST)" if total > 21 else ""))
        if hands[winner].sum_faces() < total <= 21:
            winner = i
    print(f"WINNER: Player #{winner + 1}")
    if winner == 0:
        banner("CONGRATULATIONS!")


main()
