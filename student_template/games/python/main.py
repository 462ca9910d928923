"""Three card games. Run them with: python main.py"""


def play_pair_game() -> None:
    """Ask for the number of players, and deal until a hand has a pair or the deck runs out."""
    raise NotImplementedError


def run_searches() -> None:
    """Report how many deals of five hands it takes to see a flush and, for extra credit, a full house."""
    raise NotImplementedError


def play_hit_or_stand() -> None:
    """Extra credit: ask for a new number of players, and play for the highest sum not over 21."""
    raise NotImplementedError


def main() -> None:
    play_pair_game()
    run_searches()
    play_hit_or_stand()  # Remove this call if you leave the extra credit out.


if __name__ == "__main__":
    main()
