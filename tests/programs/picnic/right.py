# pass
def pairings(left, friends):
    if not left:
        return 1
    first, *rest = left
    others = [other for other in rest if friends[first][other]]
    return sum(pairings([s for s in rest if s != other], friends) for other in others)


for _ in range(int(input())):
    n, m = map(int, input().split())
    ends = list(map(int, input().split()))
    matrix = [[False] * n for _ in range(n)]
    for i in range(m):
        a, b = ends[2 * i], ends[2 * i + 1]
        matrix[a][b] = matrix[b][a] = True
    print(pairings(list(range(n)), matrix))
