# wrong answer: the numbers are kept within -9..9.

n = int(input())
signs = iter(input())
# Each prefix sum becomes the number of smaller ones.
smaller = [0] * (n + 1)
for i in range(n):
    for j in range(i + 1, n + 1):
        sign = next(signs)
        if sign == "+":
            smaller[j] += 1
        elif sign == "-":
            smaller[i] += 1
print(*(max(-9, min(9, smaller[i + 1] - smaller[i])) for i in range(n)))
