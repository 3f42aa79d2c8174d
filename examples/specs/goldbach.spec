# Baekjoon 9020, Goldbach's conjecture: a condition on a number.
cases 1..100
n in 4..10000 where n % 2 == 0
