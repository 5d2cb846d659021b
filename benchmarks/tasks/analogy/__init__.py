"""Word analogies: a is to b as c is to what?"""
