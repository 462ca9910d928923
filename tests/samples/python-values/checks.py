from datetime import date
from decimal import Decimal
from itertools import islice
from math import factorial as real_factorial

from grader.author import check, expect, fail, given, raises, st

SMALL = st.lists(st.integers(0, 9), min_size=1, max_size=4)


@check("tuple", cases=5)
@given(values=SMALL)
def gives_a_tuple(student, values):
    """bounds gives a tuple"""
    expect(student.bounds(values), (min(values), max(values)))


@check("nested-tuple")
def tuples_inside(student):
    """pairs gives tuples, though its type does not say so"""
    expect(student.pairs([4]), [(4, 1)])


@check("bytes", cases=5)
@given(data=st.binary(min_size=2, max_size=4))
def reverses_bytes(student, data):
    """flipped reverses bytes"""
    expect(student.flipped(data), data[::-1])


@check("keys")
def tuples_as_keys(student):
    """by_corner has tuples for keys"""
    expect(student.by_corner({(1, 2)}), {(1, 2): frozenset({1, 2})})


@check("big")
def big_integers(student):
    """factorial is exact"""
    expect(student.factorial(2000), real_factorial(2000))


@check("dates")
def dates_and_decimals(student):
    """due adds a fortnight and doubles the price"""
    expect(student.due(date(2031, 2, 20), Decimal("0.10")), (date(2031, 3, 6), Decimal("0.20")))


@check("million")
def a_million_go_in(student):
    """last_index searches a long list"""
    expect(student.last_index([*range(1_000_000), 7], 7), 1_000_000)


@check("long-text")
def a_long_text_goes_in(student):
    """count_a counts in a long text"""
    expect(student.count_a("ab" * 100_000 + "A"), 100_000)


@check("million-out")
def a_million_come_out(student):
    """upto gives a long list"""
    expect(student.upto(1_000_000), list(range(1_000_000)))


@check("generator")
def endless_generator(student):
    """evens never ends"""
    expect(list(islice(student.evens(2), 3)), [2, 4, 6])


@check("function-out")
def returns_a_function(student):
    """adder gives a function"""
    expect(student.adder(3)(4), 7)


@check("function-in")
def takes_a_function(student):
    """keep uses its test"""
    least = 2
    expect(student.keep(lambda n: n > least, [1, 2, 3]), [3])


@check("function-table")
def takes_any_function(student):
    """keep uses a test that is no simple lambda"""
    expect(student.keep({1, 3}.__contains__, [1, 2, 3]), [1, 3])


@check("function-of-objects")
def a_function_gets_objects(student):
    """dearest goes by its key"""
    expect(student.dearest([student.Money(5), student.Money(9)], lambda money: -money.cents).cents, 5)


@check("iterator-in")
def takes_an_iterator(student):
    """total takes any iterable"""
    expect(student.total(n * n for n in range(4)), 14)


@check("keywords")
def keywords_and_defaults(student):
    """greet has a default mark"""
    expect(student.greet("Ada"), "Hi Ada!")
    expect(student.greet("Ada", "Bao", mark="?"), "Hi Ada and Bao?")


@check("message")
def says_why(student):
    """root says why it refuses"""
    with raises(ValueError, match="negative") as error:
        student.root(-4)
    expect(error.message, "-4 is negative", about="the message")


@check("streams")
def streams_are_apart(student):
    """shout prints to standard output"""
    watched = student.watch(student.shout, "hi")
    expect((watched.printed, watched.stderr), ("HI\n", "working\n"), about="the two streams")


@check("arithmetic")
def operators(student):
    """Money adds and multiplies"""
    expect(str(2 * (student.Money(5) + student.Money(cents=1))), "12c")


@check("in-place")
def adds_in_place(student):
    """+= changes the same Money"""
    money = before = student.Money(5)
    money += student.Money(1)
    expect(before.cents, 6)


@check("order")
def compares(student):
    """Money is ordered"""
    expect(student.Money(5) > student.Money(5), False)


@check("objects-in-maps")
def objects_inside(student):
    """wallets holds Money"""
    expect(student.wallets(["Ada", "Cleo"])["Cleo"][0].cents, 4)


@check("objects-as-keys")
def objects_as_keys(student):
    """tally has Money for keys"""
    expect(student.tally([5, 5])[student.Money(5)], 2)


@check("container")
def indexing(student):
    """A Shelf can be indexed"""
    shelf = student.Shelf()
    shelf.put("a")
    shelf.put("b")
    shelf[0] = "c"
    expect("a" in shelf, False)
    expect(shelf[0], "c")


@check("length")
def has_a_length(student):
    """A Shelf has a length"""
    shelf = student.Shelf()
    shelf.put("a")
    expect(len(shelf), 1)


@check("iterable")
def iterates(student):
    """A Shelf gives its books in order"""
    shelf = student.Shelf()
    shelf.put("a")
    shelf.put("b")
    expect(list(shelf), ["a", "b"])


@check("counter", cases=3, fresh_state=True)
@given(count=st.integers(1, 3))
def counts_shelves(student, count):
    """Shelf counts its objects"""
    for _ in range(count):
        student.Shelf()
    expect(student.Shelf.made, count)


@check("linked")
def follows_links(student):
    """push puts a node in front"""
    expect(student.push(student.Node(1), 2).rest.value, 1)


@check("identity")
def the_same_object(student):
    """last gives the node itself"""
    end = student.Node(1)
    expect(student.last(student.Node(2, end)), end)


@check("inheritance")
def a_dog_is_an_animal(student):
    """adopt gives an Animal"""
    pet = student.adopt()
    expect(isinstance(pet, student.Dog), True)
    expect(pet.twice(), "woofwoof")


@check("abstract")
def animal_is_abstract(student):
    """Animal is abstract"""
    if not student.is_abstract(student.Animal) or not issubclass(student.Dog, student.Animal):
        fail("It must be abstract, and the base of Dog.")


@check("enum")
def enums(student):
    """other swaps the sizes"""
    expect([size.name for size in student.Size], ["SMALL", "LARGE"])
    expect(student.other(student.Size.SMALL), student.Size.LARGE)


@check("named-tuple")
def named_tuples(student):
    """mirror gives a tuple"""
    expect(student.mirror((1, 2)), (2, 1))
