# Baekjoon 10828, stack: commands that are words.
n in 1..10000
repeat n:
    one of:
        "push", x in 1..100000
        "pop"
        "size"
        "empty"
        "top"
