package shop;

public class Main {
    public static void main(String[] args) throws Exception {
        Savings savings = new Savings("Ada");
        savings.pay(new Money(120L, Money.Coin.DIME));
        System.out.println(savings.price());
    }
}
