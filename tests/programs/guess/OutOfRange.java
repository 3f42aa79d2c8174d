// wrong answer: the signs are right, but the numbers can pass 10.
import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), at = 0;
        String signs = in.next();
        // Each prefix sum becomes the number of smaller ones.
        int[] smaller = new int[n + 1];
        for (int i = 0; i < n; i++)
            for (int j = i + 1; j <= n; j++) {
                char sign = signs.charAt(at++);
                if (sign == '+') smaller[j] += 2;
                else if (sign == '-') smaller[i] += 2;
            }
        for (int i = 0; i < n; i++) System.out.println(smaller[i + 1] - smaller[i]);
    }
}
