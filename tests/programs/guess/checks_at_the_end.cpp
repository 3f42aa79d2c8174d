// time limit: the signs are checked only once all numbers are chosen.
#include <iostream>

int n, numbers[10];
char signs[10][10];

bool fits(int last) {
    for (int first = last, sum = 0; first >= 0; first--) {
        sum += numbers[first];
        if (signs[first][last] != (sum > 0 ? '+' : sum < 0 ? '-' : '0')) return false;
    }
    return true;
}

bool search(int at) {
    if (at == n) {
        for (int last = 0; last < n; last++)
            if (!fits(last)) return false;
        return true;
    }
    for (numbers[at] = -10; numbers[at] <= 10; numbers[at]++)
        if (search(at + 1)) return true;
    return false;
}

int main() {
    std::cin >> n;
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) std::cin >> signs[i][j];
    search(0);
    for (int i = 0; i < n; i++) std::cout << numbers[i] << ' ';
}
