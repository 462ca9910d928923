import random

FACES = "Ace Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King".split()
SUITS = "Hearts Diamonds Clubs Spades".split()


class Card:
    def __init__(self, face, suit):
        self.face = face
        self.suit = suit

    def toString(self):
        return self.face + " of " + self.suit

    def equals(self, c):
        return isinstance(c, Card) and self.face == c.face and self.suit == c.suit


class DeckOfCards:
    def __init__(self):
        self._deck = [Card(FACES[i % 13], SUITS[i // 13]) for i in range(52)]
        self._cur = 0

    def shuffle(self):
        self._cur = 0
        random.shuffle(self._deck)

    def dealCard(self):
        if self._cur == 52:
            return None
        self._cur += 1
        return self._deck[self._cur - 1]

    def toString(self):
        return ", ".join(c.toString() for c in self._deck)

    def equals(self, d):
        return isinstance(d, DeckOfCards) and self.toString() == d.toString()


class HandOfCards:
    def __init__(self, size):
        self._hand = [None] * size
        self.firstEmpty = 0

    def addCard(self, c):
        if c is not None and self.firstEmpty < len(self._hand):
            self._hand[self.firstEmpty] = c
            self.firstEmpty += 1

    def _faces(self):
        return [c.face for c in self._hand[: self.firstEmpty]]

    def hasPair(self):
        return len(set(self._faces())) < self.firstEmpty

    def isFlush(self):
        return len({c.suit for c in self._hand[: self.firstEmpty]}) == 1

    def sumFaces(self):
        return sum(min(FACES.index(f) + 1, 10) for f in self._faces())

    def isFullHouse(self):
        f = self._faces()
        return sorted(f.count(x) for x in set(f)) == [2, 3]

    def toString(self):
        return ", ".join(c.toString() for c in self._hand[: self.firstEmpty])


d = DeckOfCards()
n = int(input("players? "))
hs = [HandOfCards(52) for _ in range(n)]
d.shuffle()
for i in range(52):
    hs[i % n].addCard(d.dealCard())
    if hs[i % n].hasPair():
        print("player", i % n, "wins")
        break
else:
    print("draw")

t = fl = fh = 0
while not (fl and fh):
    t += 1
    d.shuffle()
    hs = [HandOfCards(5) for _ in range(5)]
    for i in range(25):
        hs[i % 5].addCard(d.dealCard())
    if not fl and any(h.isFlush() for h in hs):
        fl = t
    if not fh and any(h.isFullHouse() for h in hs):
        fh = t
print("flush:", fl, "tries, full house:", fh, "tries")

n = int(input("players? "))
hs = [HandOfCards(52) for _ in range(n)]
d.shuffle()
for h in hs + hs:
    h.addCard(d.dealCard())
print(hs[0].toString())
while hs[0].sumFaces() < 21 and input("hit or stand (h/s)? ") == "h":
    for h in hs:
        h.addCard(d.dealCard())
    print(hs[0].toString())
if hs[0].sumFaces() > 21:
    print("you lost")
else:
    sums = [h.sumFaces() for h in hs]
    w = sums.index(max(s for s in sums if s <= 21))
    print("player", w, "wins with", sums[w])
    if w == 0:
        print("congrats")
