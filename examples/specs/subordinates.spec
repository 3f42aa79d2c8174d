# CSES, Subordinates, with each boss numbered below their staff: a tree as a list of parents.
n in 1..2e5
repeat i in 2..n on one line:
    boss in 1..i-1
