from DeckOfCards import DeckOfCards
from HandOfCards import HandOfCards

myDeck = DeckOfCards()


def dealRound(hands):
    for hand in hands:
        card = myDeck.dealCard()
        if card is not None:
            hand.addCard(card)


def setUp(numPlayers, size, rounds):
    myDeck.shuffle()
    myDeck.shuffle()  # twice, to mix them really well
    hands = [HandOfCards(size) for _ in range(numPlayers)]
    for _ in range(rounds):
        dealRound(hands)
    return hands


print("Number of players:")
hands = setUp(int(input()), 52, 0)
message = "No cards left. The game ends in a draw."
for dealt in range(52):
    index = dealt % len(hands)
    hands[index].addCard(myDeck.dealCard())
    if hands[index].hasPair():
        message = f"Hand {index} is the winner after {dealt + 1} cards were dealt."
        break
print(message)

for goal in ["flush", "full house"]:
    tries = 0
    found = False
    while not found:
        tries += 1
        for hand in setUp(5, 5, 5):
            if hand.isFlush() if goal == "flush" else hand.fullHouse():
                found = True
        if not found:
            print(f"Try {tries}: no {goal}")
    print(f"Found a {goal}! Total tries: {tries}")

print("New number of players:")
hands = setUp(int(input()), 52, 2)
while True:
    print("Hand 0 (yours):", hands[0])
    if hands[0].sumFaces() > 21:
        print("Your sum is", hands[0].sumFaces(), "which is over 21. You have lost.")
        break
    print("Enter H to hit or S to stand:")
    if input().strip().upper() == "H" and hands[0].sumFaces() < 21:
        dealRound(hands)
        continue
    winner = 0
    for index in range(len(hands)):
        print("Sum of hand", index, "=", hands[index].sumFaces())
        if hands[winner].sumFaces() < hands[index].sumFaces() <= 21:
            winner = index
    print("Hand", winner, "is the winner:", hands[winner])
    if winner == 0:
        print("Congratulations on your win.")
    break
