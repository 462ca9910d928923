import Card as cards


class IllegalArgumentException(Exception):
    pass


class IllegalStateException(Exception):
    pass


class Hand:
    def __init__(self, maxCards=5):
        self.__cards = [None for _ in range(maxCards)]
        self.__numCards = 0

    def getNumCards(self):
        return self.__numCards

    def addCard(self, card):
        if not isinstance(card, cards.Card):
            raise IllegalArgumentException()
        if None not in self.__cards:
            raise IllegalStateException()
        print("adding", card)
        self.__cards[self.__cards.index(None)] = card
        self.__numCards += 1
        return True

    def toString(self):
        return str([card.getAbbrev() for card in self.__cards if card]).replace("'", "")

    def getCard(self, i):
        if i not in range(self.__numCards):
            raise IllegalArgumentException()
        card = self.__cards[i]
        return cards.Card(card.getRank(), card.getSuit(), card.getValue())

    def playCard(self, i):
        self.getCard(i)
        self.__cards.append(None)
        self.__numCards -= 1
        return self.__cards.pop(i)

    def highCard(self):
        return sorted(filter(None, self.__cards), key=lambda card: -card.getValue())[0]

    def numCardsOfRank(self, rank):
        return len([card for card in self.__cards if card and card.getRank() == rank])

    def hasFlush(self):
        return all(card.getSuit() == self.__cards[0].getSuit() for card in self.__cards if card)

    def ranksWith(self, least):
        return [rank for rank in range(1, 14) if self.numCardsOfRank(rank) >= least]

    def hasPair(self):
        return self.ranksWith(2) != []

    def hasTwoPairs(self):
        return len(self.ranksWith(2)) > 1

    def hasThreeOfAKind(self):
        return self.ranksWith(3) != []

    def hasFourOfAKind(self):
        return self.ranksWith(4) != []

    def handType(self):
        tests = [True, self.hasPair(), self.hasTwoPairs(), self.hasThreeOfAKind(), self.hasFlush(), self.hasFourOfAKind()]
        return max(kind for kind, holds in enumerate(tests) if holds)


size = int(input("How many cards? "))
print(Hand(size).toString())
