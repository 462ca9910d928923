package shop;

import java.util.Iterator;
import java.util.NoSuchElementException;

public class Pile<Item> implements Iterable<Item> {
    private Link<Item> top;

    private Pile() {}

    public static <T> Pile<T> empty() { return new Pile<>(); }

    public void push(Item item) { top = new Link<>(item, top); }

    public Item pop() {
        if (top == null) throw new NoSuchElementException();
        Item item = top.item;
        top = top.below;
        return item;
    }

    public Iterator<Item> iterator() { return new Walk(); }

    private class Walk implements Iterator<Item> {
        Link<Item> at = top;
        public boolean hasNext() { return at != null; }
        public Item next() { Item item = at.item; at = at.below; return item; }
    }
}

class Link<T> {
    T item;
    Link<T> below;
    Link(T item, Link<T> below) { this.item = item; this.below = below; }
}
