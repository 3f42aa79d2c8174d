# Baekjoon 10951, A+B - 4: pairs until the input ends.
repeat 1..1000:
    0 < a < 10, 0 < b < 10
