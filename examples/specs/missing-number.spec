# CSES, Missing Number: all numbers up to n but one.
n in 2..2e5
x[n-1] in 1..n distinct
