# CSES, Maximum Subarray Sum: an array with negative values.
n in 1..2e5
x[n] in -10^9..10^9
