# wrong answer: an index of -1 wraps round to the far edge.

STEPS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]


def spells(board, word):
    ends = {(y, x) for y in range(5) for x in range(5) if board[y][x] == word[0]}
    for letter in word[1:]:
        near = {(y + dy, x + dx) for y, x in ends for dy, dx in STEPS}
        ends = {(y, x) for y, x in near if -5 <= y < 5 and -5 <= x < 5}
        ends = {(y, x) for y, x in ends if board[y][x] == letter}
    return bool(ends)


for _ in range(int(input())):
    rows = [input() for _ in range(5)]
    for _ in range(int(input())):
        wanted = input()
        print(wanted, "YES" if spells(rows, wanted) else "NO")
