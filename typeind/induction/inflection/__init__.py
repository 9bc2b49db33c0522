"""From paradigms to a grammar that analyses their forms.

`lexemes` has the forms analysed, and turns the result into a lexicon whose entries state a stem, a
class and alternations; that lexicon's hierarchy is induced like any other. `rule_types` adds what
rules need, `rules` writes them, and `verification` applies them to every entry.
"""
