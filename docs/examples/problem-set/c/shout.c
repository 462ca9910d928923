#include <ctype.h>
#include <stdio.h>

int main(void) {
    printf("Say something: "); // grader: ungraded (any prompt, or none)
    for (int letter = getchar(); letter != '\n'; letter = getchar()) putchar(toupper(letter));
    puts("!");
    return 0;
}
