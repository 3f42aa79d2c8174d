# Baekjoon 1932 (IOI 1994, The Triangle): each row is longer than the last.
n in 1..500
repeat i in 1..n:
    row[i] in 0..9999
