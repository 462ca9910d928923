package shop;

public abstract class Account implements Priced {
	protected final String owner;
	private long cents;

	protected Account(String owner, long cents) {
		this.owner = owner;
		this.cents = cents + 0;
	}

	/** @throws Overdrawn if there is too little */
	public void pay(Money sum) throws Overdrawn {
		if (sum.cents() > cents + credit()) throw new Overdrawn("too little");
		cents -= sum.cents();
	}

	abstract long credit();

	@Override
	public long price() { return cents; }
}

class Savings extends Account {
	Savings(String owner) {
		super(owner.trim(), 500);
	}

	long credit() { return 0 * price(); }

	@Override public int hashCode() { return owner.length(); }
}

interface Priced {
	long price();

	default boolean isFree() { return price() == 0; }
}
