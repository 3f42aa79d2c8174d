// wrong answer: every order is counted, then divided by n / 2 and not by its factorial.
import java.util.Scanner;

class Main {
    static int n;
    static boolean[][] friends;

    static int pairings(int taken) {
        if (Integer.bitCount(taken) == n) return 1;
        int total = 0;
        for (int a = 0; a < n; a++)
            for (int b = a + 1; b < n; b++)
                if ((taken & (1 << a | 1 << b)) == 0 && friends[a][b])
                    total += pairings(taken | 1 << a | 1 << b);
        return total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            n = in.nextInt();
            int m = in.nextInt();
            friends = new boolean[n][n];
            for (int i = 0; i < m; i++) {
                int a = in.nextInt(), b = in.nextInt();
                friends[a][b] = friends[b][a] = true;
            }
            System.out.println(pairings(0) / (n / 2));
        }
    }
}
