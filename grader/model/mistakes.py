"""The mistakes that the engine names in any assignment. Their ids are stable."""

from grader.model.result import Mistake

_ALL = (
    Mistake("not-started", "Not started", "Replace the placeholder from the template with your own code."),
    Mistake(
        "missing-member",
        "A class, method or field is missing",
        "If it is there, compare its name with the instructions.",
    ),
    Mistake(
        "field-not-set",
        "A field is never set",
        "Assign to it in the constructor, by this name and through self. Without self, it is only a local variable.",
    ),
    Mistake("missing-interface", "An interface is missing", "Without it, other code cannot use the method."),
    Mistake("missing-part", "A part of the program is missing", "Write it, and call it from the main program."),
    Mistake(
        "wrong-signature", "Not declared as required", "Compare its first line with the instructions, part by part."
    ),
    Mistake("wrong-return-type", "Wrong type", "The result must have the type that the instructions ask for."),
    Mistake("void-constructor", "The constructor has a return type", "Remove it: with even void, it is a method."),
    Mistake("prints-result", "The result is printed, not returned", "Use return: print only shows it on the screen."),
    Mistake("returns-exception", "An exception is returned", "Raise it. Returned, it is a value like any other."),
    Mistake("unknown-name", "A name is not defined", "Check its spelling, and whether it needs an import or self."),
    Mistake(
        "unavailable-import",
        "An import is not available",
        "Check its spelling. If it is your own, hand it in; if not, do without it.",
    ),
    Mistake("missing-import", "An import is missing", "Add it above the class."),
    Mistake(
        "endless-loop",
        "Endless loop, or far too slow",
        "Make sure that every pass through each loop brings its end nearer, and that no work is repeated.",
    ),
    Mistake("too-slow", "Too slow", "Each call finished, but together they used far more time than the task needs."),
    Mistake("waits-forever", "Waits for ever", "The call used no processor time, and never came back."),
    Mistake("endless-output", "Too much printing", "Look for a loop that prints and never ends."),
    Mistake("out-of-memory", "Memory ran out", "Look for a loop that keeps adding to a list or a string."),
    Mistake(
        "endless-recursion",
        "Endless recursion, or too deep",
        "A method keeps calling itself, directly or through another.",
    ),
    Mistake("exit", "Ends the program", "Return to the caller; do not exit from inside a method."),
    Mistake("crash", "A crash", "Run it with this input, and find the last line that it gets to."),
    Mistake(
        "bad-index",
        "An index is out of range",
        "Indexes start at 0, so the last is one less than the size. Check the size, and where each loop stops.",
    ),
    Mistake(
        "string-without-end",
        "A string needs its end",
        "A string ends with '\\0'. That takes one char more than its length, and an array that was never set has none.",
    ),
    Mistake(
        "bad-pointer", "A pointer points nowhere", "Make it point to something before you use it, or test it first."
    ),
    Mistake(
        "freed-memory",
        "Memory that is gone",
        "Free memory once, after its last use. A function's local variables end when it returns.",
    ),
    Mistake("missing-ampersand", "A missing &", 'scanf needs the address of a variable, as in scanf("%d", &n).'),
    Mistake(
        "unset-variable", "A variable has no value yet", "Give it one before its first use. It does not start at 0."
    ),
    Mistake("division-by-zero", "Division by zero", "Test for 0 before you divide, or take a remainder."),
    Mistake(
        "overflow", "A number is too large for its type", "Check the arithmetic, or use a wider type such as long long."
    ),
    Mistake("memory-leak", "Memory is never freed", "Every malloc needs its free, and every new its delete."),
    Mistake("process-died", "The process died", "The call ended or broke the whole process without an answer."),
    Mistake("waits-for-input", "Waits for input", "Work from the parameters and fields; nobody is there to type."),
    Mistake("asks-too-much", "Asks for too much", "Ask again only while an answer is missing or not allowed."),
    Mistake("thread-left-running", "A thread never ends", "Let every thread finish before the method returns."),
    Mistake("static-initialiser", "A static initialiser throws", "The class cannot be used until it loads cleanly."),
    Mistake("equals-everything", "Equal to everything", "Return a real value, not an object whose == is always true."),
    Mistake("does-not-compile", "Does not compile", "Mend the compiler's error, and compile again."),
    Mistake("slip", "A slip of typing", "Make the change that is shown, and compile again."),
    Mistake("last-brace-missing", "The last brace is missing", "Every { needs its }, the class's own included."),
    Mistake("unfinished-method", "A method can end without a return", "Return a value on every path through it."),
    Mistake(
        "block-without-body", "A block has no body", "After a line that ends in a colon, indent at least one line."
    ),
    Mistake(
        "list-method-on-array",
        "A list method on an array",
        "An array has no methods such as size or add: use its length and [index].",
    ),
)
_SHOWN_BY_AN_EDIT = (
    Mistake("starting-value", "A wrong starting value", "Think what the variable must hold before the loop begins."),
    Mistake("return-in-loop", "A return inside the loop", "It ends the function at once, and the loop with it."),
    Mistake(
        "print-for-return", "The result is printed, not returned", "Use return: print only shows it on the screen."
    ),
    Mistake("missing-return", "A return is missing", "Here the function ends without giving its result back."),
    Mistake("integer-division", "Integer division", "This division throws the fraction away: 7 by 2 gives 3."),
    Mistake("boundary", "Off by one at a boundary", "Think of the value right at the limit. Is it in, or out?"),
    Mistake("comparison-for-assignment", "== where = is meant", "== only compares. It stores nothing."),
    Mistake("assignment-for-comparison", "= where == is meant", "= stores a value. It compares nothing."),
    Mistake("overwrites", "A value is replaced, not added to", "Each time this line runs, the earlier value is lost."),
    Mistake("identity-for-equality", "Compared by identity", "Two values can be equal, and yet not be one object."),
    Mistake("unused-result", "A result is thrown away", "This call changes nothing. It gives back a new value."),
    Mistake("stray-semicolon", "A stray semicolon", "It ends the statement, so what follows is not its body."),
)
COMMON = {mistake.id: mistake for mistake in (*_ALL, *_SHOWN_BY_AN_EDIT)}
FROM_EDITS = {mistake.id for mistake in _SHOWN_BY_AN_EDIT}
"""These are named only if a search was made, and found the edit."""
ABSENT_MEMBER = {"missing-member", "field-not-set", "missing-interface", "wrong-signature", "void-constructor"}
UNUSABLE_MEMBER = {*ABSENT_MEMBER, "not-started", "does-not-compile"}
"""These stop a call before any of the student's logic runs."""
NEAREST_NAME = "The nearest name is"
"""In the message of a missing member. It tells one that is misspelled from one that was never written."""
