#ifndef PRINT_H
#define PRINT_H

/* Declared here because the system's headers expand differently under each compiler. */
int printf(const char *format, ...);

#define SHOW(expression) printf("%s = %ld\n", #expression, (long)(expression))

#endif
