# Reads a positive number and prints six of Newton's steps towards its square root.
# Shows: double-precision arithmetic, in even-numbered $f registers.

        .data
one:    .double 1.0
half:   .double 0.5

        .text
        .globl  main
main:   li      $v0, 7                  # $f0 = read_double()
        syscall
        l.d     $f4, half
        l.d     $f6, one                # the first guess
        li      $t0, 6

step:   div.d   $f8, $f0, $f6
        add.d   $f8, $f8, $f6
        mul.d   $f6, $f8, $f4           # guess = (x / guess + guess) / 2

        mov.d   $f12, $f6
        li      $v0, 3                  # print_double($f12)
        syscall
        li      $a0, 10                 # a newline
        li      $v0, 11                 # print_char($a0)
        syscall

        addiu   $t0, $t0, -1
        bgtz    $t0, step

        li      $v0, 10                 # exit()
        syscall
