# AtCoder Educational DP Contest, D: rows whose bounds depend on the first line.
1 <= N <= 100, 1 <= W <= 10^5
repeat N:
    1 <= w <= W, 1 <= v <= 10^9
