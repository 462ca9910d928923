#include <stdio.h>

int main(void) {
    double bill;
    printf("Bill? ");
    scanf("%lf", &bill);
    printf("Tip: %.2f\nTotal: %.2f\n", bill * 0.15, bill * 1.15);
    return 0;
}
