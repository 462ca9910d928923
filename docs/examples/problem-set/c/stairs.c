#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int height = atoi(argv[1]);
    for (int step = 1; step <= height; step++) {
        for (int place = height; place > 0; place--) putchar(place > step ? ' ' : '#');
        putchar('\n');
    }
    return 0;
}
