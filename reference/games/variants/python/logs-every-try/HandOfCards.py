from DeckOfCards import FACES


class HandOfCards:
    def __init__(self, maxSize):
        self.__cards = [None] * maxSize
        self.__firstEmpty = 0

    def addCard(self, card):
        if self.__firstEmpty == len(self.__cards):
            raise RuntimeError("no room in this hand")
        self.__cards[self.__firstEmpty] = card
        self.__firstEmpty += 1

    def __countMatches(self):
        matches = 0
        for i in range(self.__firstEmpty):
            for j in range(i):
                if self.__cards[i].getFace() == self.__cards[j].getFace():
                    matches += 1
        return matches

    def hasPair(self):
        return self.__countMatches() > 0

    def isFlush(self):
        for i in range(self.__firstEmpty):
            if self.__cards[i].getSuit() != self.__cards[0].getSuit():
                return False
        return self.__firstEmpty > 0

    def sumFaces(self):
        total = 0
        for i in range(self.__firstEmpty):
            total += min(FACES.index(self.__cards[i].getFace()) + 1, 10)
        return total

    def fullHouse(self):
        # three of a kind makes 3 matches and the pair makes 1 more
        return self.__firstEmpty == 5 and self.__countMatches() == 4

    def __str__(self):
        return ", ".join(str(self.__cards[i]) for i in range(self.__firstEmpty))
