package shop;

public class Overdrawn extends Exception {
    public Overdrawn(String message) { super(message); }
}
