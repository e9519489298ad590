# Reads a seed and rolls ten dice.
# Shows: MARS's macros, .eqv and random numbers, any of which selects the MARS dialect.

        .eqv    ROLLS 10
        .eqv    SIDES 6
        .eqv    GENERATOR 0

        .macro  service(%number)
        li      $v0, %number
        syscall
        .end_macro

        .macro  print_char(%character)
        li      $a0, %character
        service(11)
        .end_macro

        .text
        .globl  main
main:   service(5)                      # $v0 = read_int()
        li      $a0, GENERATOR
        move    $a1, $v0
        service(40)                     # seed generator $a0 with $a1

        li      $t0, ROLLS
roll:   li      $a0, GENERATOR
        li      $a1, SIDES
        service(42)                     # $a0 = a number from 0 to $a1 - 1
        addiu   $a0, $a0, 1
        service(1)                      # print_int($a0)
        print_char('\n')
        addiu   $t0, $t0, -1
        bgtz    $t0, roll

        service(10)                     # exit()
