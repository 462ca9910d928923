"""C and C++ for mutants and fixes: the roles of their syntax, and their own rows of the table of edits."""

import tree_sitter_c
import tree_sitter_cpp

from grader.languages.edits import COMMON_RULES, UNSET_ARRAY, Grammar, both, confused, fix, mistake, mutant
from grader.languages.trees import Syntax

_ROLES = r"""
(function_definition type: (_)? @returns
  declarator: [(function_declarator declarator: (_) @name)
               (_ (function_declarator declarator: (_) @name))
               (_ (_ (function_declarator declarator: (_) @name)))]
  body: (compound_statement "{" @opening)) @function
[(statement) (declaration)] @statement
[(expression_statement) (break_statement) (continue_statement)] @action
((return_statement) @action (#match? @action "^return\\s*;"))
[(for_statement) (while_statement) (do_statement)] @loop

(conditional_expression condition: (_) @condition @branch)
(do_statement condition: (_) @condition)
(for_statement condition: (_) @argument)
(for_statement "(" @items ")" @items)
(unary_expression operator: "!") @negation
(return_statement (_) @result)
(init_declarator value: (_) @value)
(assignment_expression operator: _ @operator right: (_) @value)
(compound_statement (declaration type: (primitive_type) (init_declarator declarator: (identifier) value: (_) @start))
                    [(for_statement) (while_statement)])
(binary_expression left: (_) @term operator: ["&&" "||"])
(binary_expression operator: ["&&" "||"] right: (_) @term)
(binary_expression operator: "%") @remainder
(call_expression) @call
(argument_list (_) @argument)
(array_declarator size: (_) @argument)
(parenthesized_expression) @argument

(binary_expression operator: _ @operator)
(update_expression ["++" "--"] @operator)
(number_literal) @number
[(true) (false)] @truth
[(string_literal) (char_literal)] @text
(call_expression function: (identifier) @callee)
(call_expression function: (field_expression field: (_) @method))
((identifier) @variable (#not-match? @variable "^(std)?(c?in|c?out|c?err|endl)$"))

(char_literal) @wording
((call_expression function: (_) @_name) @wording (#match? @_name "printf|scanf|puts|perror|fopen"))
((call_expression function: (_) @_name) @ignored (#eq? @_name "assert"))
[(preproc_include) (sizeof_expression)] @ignored
; In other languages nobody writes the usual exit status, so a check that serves them all need not look at it.
((function_definition declarator: (function_declarator declarator: (identifier) @_name)
                      body: (compound_statement (return_statement) @ignored .))
 (#eq? @_name "main") (#match? @ignored "^return\\s*0\\s*;"))
; Whether memory is freed, or a file closed, shows in no output.
((expression_statement) @ignored (#match? @ignored "^(free|fclose|fflush|delete)\\b"))
"""
_OF_C = r"""
(if_statement condition: (_) @condition @branch)
(while_statement condition: (_) @condition)
(subscript_expression index: (_) @argument)
"""
_OF_CPP = r"""
(if_statement condition: (_ value: (_) @condition @branch))
(while_statement condition: (_ value: (_) @condition))
(subscript_argument_list (_) @argument)
(for_range_loop "(" @items ")" @items) @loop
(qualified_identifier name: (identifier) @callee)
(throw_statement) @action @wording
((expression_statement) @wording (#match? @wording "^(std::)?c(out|err)\\b"))
"""
_OPERAND = r"[\w.]+(?:\[\w+\])?"

_RULES = (
    *COMMON_RULES,
    mutant("dropped statement", "action", ".+", ";"),
    mutant("return value", "result", ".+", "true", "false", returning="bool"),
    mutant("return value", "result", ".+", "0", returning="int|long|long long|double|float"),
    mutant("condition", "branch", ".+", "1", "0"),
    mistake("missing guard", "term", ".+", "1", "0"),
    mistake("integer division", "line", r"\((?:double|float)\) *|static_cast<(?:double|float)>", ""),
    both("arithmetic", "operator", "%", "/"),
    confused("arithmetic", "* / %"),
    confused("comparison", "= =="),
    fix("if for while", "token", "if", "while", rank="first"),
    fix("while for if", "token", "while", "if", rank="first"),
    confused("call", "toupper tolower"),
    confused("conversion", "int double"),
    fix("starting value", "line", r"(?<=[\w,] )(\w+)(?=(?:, *\w[^;(]*)?;$)", r"\1 = 0", r"\1 = 1", rank="first"),
    fix(UNSET_ARRAY, "line", r"(?<=[\w,] )(\w+(?:\[\w+\])+)(?=(?:, *\w[^;(]*)?;$)", r"\1 = {0}", rank="first"),
    fix("missing ampersand", "line", rf"(?<=,) *({_OPERAND})(?=[^\"]*\))", r" &\1"),
    fix("identity for equality", "line", rf'({_OPERAND}) *([=!]=) *("[^"]*")', r"strcmp(\1, \3) \2 0"),
    fix("condition", "condition", ".+", r"!(\g<0>)"),
    fix("stray semicolon", "line", r"\) *; *\{$", ") {"),
    fix("stray semicolon", "line", r"^((?:if|for|while) *\(.+\)) *;$", r"\1"),
    fix("integer division", "line", r"(?<![\w.])([\w.]+) */ *(?=[\w(])", r"(double) \1 / "),
)

SYNTAXES = {
    "c": Syntax("c", tree_sitter_c.language, _ROLES + _OF_C),
    "cpp": Syntax("cpp", tree_sitter_cpp.language, _ROLES + _OF_CPP),
}
GRAMMARS = {
    name: Grammar(syntax, _RULES, constants=("0", "1", "-1"), cost=8 if name == "c" else 12)
    for name, syntax in SYNTAXES.items()
}
