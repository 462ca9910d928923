package edu.example.cards;

class Require
{
    static void argument(boolean good)
    {
        if (!good) throw new IllegalArgumentException();
    }

    static void state(boolean good)
    {
        if (!good) throw new IllegalStateException();
    }
}
