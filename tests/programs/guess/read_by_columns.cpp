// wrong answer: the triangle is read column by column.
#include <iostream>

int main() {
    // Each prefix sum becomes the number of smaller ones.
    int n, smaller[11] = {};
    char sign;
    std::cin >> n;
    for (int j = 1; j <= n; j++)
        for (int i = 0; i < j; i++) {
            std::cin >> sign;
            if (sign == '+') smaller[j]++;
            if (sign == '-') smaller[i]++;
        }
    for (int i = 0; i < n; i++) std::cout << smaller[i + 1] - smaller[i] << ' ';
}
