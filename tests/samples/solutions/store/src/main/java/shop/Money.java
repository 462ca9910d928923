package shop;

public record Money(long cents, Coin coin) implements Comparable<Money> {
    public Money {
        if (cents < 0) throw new IllegalArgumentException("negative");
    }

    public Money(int cents) { this(cents, Coin.PENNY); }

    public int compareTo(Money other) { return Long.compare(cents, other.cents); }

    public enum Coin {
        PENNY(1), DIME(10);

        private final int worth;

        Coin(int worth) { this.worth = worth; }

        public int times(int count) { return worth * count; }
    }
}
