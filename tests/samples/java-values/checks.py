from datetime import date
from decimal import Decimal
from itertools import islice

from grader.author import check, expect, fail, raises


@check("bytes")
def reverses_bytes(student):
    """flipped swaps two bytes"""
    expect(student.Zoo.flipped(b"\x01\xff"), b"\xff\x01")


@check("big")
def big_integers(student):
    """square is exact"""
    expect(student.Zoo.square(10**30), 10**60)


@check("dates")
def dates(student):
    """due adds a fortnight"""
    expect(student.Zoo.due(date(2031, 2, 20)), date(2031, 3, 6))


@check("decimals")
def decimals(student):
    """doubled is exact"""
    expect(student.Zoo.doubled(Decimal("0.10")), Decimal("0.20"))


@check("optional-out")
def gives_an_optional(student):
    """first may give nothing"""
    expect(student.Zoo.first(["a"]), "a")
    expect(student.Zoo.first([]), None)


@check("optional-in")
def takes_an_optional(student):
    """orZero may be given nothing"""
    expect(student.Zoo.orZero(4), 4)
    expect(student.Zoo.orZero(None), 0)


@check("keys")
def lists_as_keys(student):
    """byCorner has lists for keys"""
    expect(student.Zoo.byCorner({(1, 2)}), {(1, 2): {1}})


@check("million")
def a_million_in_an_array(student):
    """sum adds up a long array"""
    expect(student.Zoo.sum(list(range(1_000_000))), 499_999_500_000)


@check("million-boxed")
def a_million_in_a_list(student):
    """largest searches a long list"""
    expect(student.Zoo.largest([*range(0, 2_000_000, 2), 7]), 1_999_998)


@check("million-out")
def a_million_come_out(student):
    """upto gives a long array"""
    expect(student.Zoo.upto(1_000_000), list(range(1_000_000)))


@check("varargs")
def any_number_of_arguments(student):
    """count takes any number"""
    expect(student.Zoo.count(4, 5, 6), 3)


@check("iterator")
def endless_iterator(student):
    """evens never ends"""
    expect(list(islice(student.Zoo.evens(2), 3)), [2, 4, 6])


@check("function-out")
def returns_a_function(student):
    """adder gives a function"""
    expect(student.Zoo.adder(3)(4), 7)


@check("function-in")
def takes_a_function(student):
    """twice applies its function twice"""
    expect(student.Zoo.twice(lambda n: n * 3 % 7, 2), 4)


@check("function-table")
def takes_any_function(student):
    """keep uses its test"""
    expect(student.Zoo.keep(str.isupper, ["a", "B"]), ["B"])


@check("function-of-objects")
def a_function_gets_objects(student):
    """dearest goes by its key"""
    expect(student.Zoo.dearest([student.Money(5), student.Money(9)], lambda money: -money.cents()).cents(), 5)


@check("own-interface")
def a_function_for_an_interface(student):
    """hear takes anything Noisy"""
    expect(student.Zoo.hear(student.Dog()), "woof")
    expect(student.Zoo.hear(lambda: "hum"), "hum")


@check("message")
def says_why(student):
    """root says why it refuses"""
    with raises(ValueError, match="-4 is negative"):
        student.root(x=-4)


@check("streams")
def streams_are_apart(student):
    """shout prints to standard output"""
    watched = student.watch(student.Zoo.shout, "hi")
    expect((watched.printed, watched.stderr), ("HI\n", "working\n"), about="the two streams")


@check("order")
def compares(student):
    """Money is ordered"""
    expect(student.Money(4) < student.Money(5), True)


@check("text")
def prints(student):
    """Money has a text"""
    expect(str(student.Money(4)), "4c")


@check("objects-in-maps")
def objects_inside(student):
    """wallets holds Money"""
    expect(student.Zoo.wallets("Cleo")["Cleo"][0].cents(), 4)


@check("generic")
def indexing(student):
    """A Pile can be indexed"""
    pile = student.Pile()
    pile.push(student.Money(1))
    pile.push(student.Money(2))
    expect(pile[0].cents(), 2)


@check("length")
def has_a_length(student):
    """A Pile has a size"""
    expect(len(student.Pile()), 0)


@check("iterable")
def iterates(student):
    """A Pile gives the newest first"""
    pile = student.Pile()
    pile.push("a")
    pile.push("b")
    expect(list(pile), ["b", "a"])


@check("linked")
def follows_links(student):
    """push puts a node in front"""
    expect(student.Zoo.push(student.Node(1, None), 2).rest.value, 1)


@check("inheritance")
def a_dog_is_an_animal(student):
    """adopt gives an Animal"""
    pet = student.Zoo.adopt()
    expect(isinstance(pet, student.Noisy), True)
    expect(pet.twice(), "woofwoof")


@check("abstract")
def animal_is_abstract(student):
    """Animal is abstract"""
    if not student.is_abstract(student.Animal) or not issubclass(student.Dog, student.Animal):
        fail("It must be abstract, and the base of Dog.")


@check("enum")
def enums(student):
    """other swaps the sizes"""
    expect(student.Zoo.other(student.Size.SMALL), student.Size.LARGE)


@check("enum-method")
def enum_methods(student):
    """price goes by the size"""
    expect(student.Size.LARGE.price(), 3)


@check("record")
def records(student):
    """mirror swaps x and y"""
    expect(student.Zoo.mirror(student.Point(1, 2)).x, 2)
