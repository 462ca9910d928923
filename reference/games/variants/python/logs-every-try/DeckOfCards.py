from random import SystemRandom

from Card import Card

FACES = "Ace Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King".split()
SUITS = "Hearts Diamonds Clubs Spades".split()


class DeckOfCards:
    randomNumbers = SystemRandom()

    def __init__(self):
        self.__deck = [Card(FACES[count % 13], SUITS[count // 13]) for count in range(52)]
        self.__currentCard = 0

    def shuffle(self):
        self.__currentCard = 0
        DeckOfCards.randomNumbers.shuffle(self.__deck)

    def dealCard(self):
        card = None
        if self.__currentCard < 52:
            card = self.__deck[self.__currentCard]
            self.__currentCard += 1
        return card

    def __str__(self):
        text = ""
        for i in range(52):
            text += str(self.__deck[i]) + ("\n" if i % 4 == 3 else "\t")
        return text

    def __eq__(self, other):
        if not isinstance(other, DeckOfCards):
            return False
        return self.__deck == other.__deck and self.__currentCard == other.__currentCard
