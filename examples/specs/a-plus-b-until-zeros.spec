# Baekjoon 10952, A+B - 5: pairs until a pair of zeros.
repeat 1..1000:
    0 < a < 10, 0 < b < 10
0, 0
