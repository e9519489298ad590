# Reads n, from 0 to 12, and prints n!.
# Shows: recursion, and a stack frame that saves $ra and a $s register.

        .data
equals: .asciiz "! = "

        .text
        .globl  main
main:   li      $v0, 5                  # $v0 = read_int()
        syscall
        move    $s0, $v0                # a $s register survives the call below

        move    $a0, $s0
        jal     factorial
        move    $s1, $v0

        move    $a0, $s0
        li      $v0, 1                  # print_int($a0)
        syscall
        la      $a0, equals
        li      $v0, 4                  # print_string($a0)
        syscall
        move    $a0, $s1
        li      $v0, 1
        syscall
        li      $a0, 10                 # a newline
        li      $v0, 11                 # print_char($a0)
        syscall

        li      $v0, 10                 # exit()
        syscall

# int factorial(int n)
factorial:
        bgtz    $a0, recurse
        li      $v0, 1                  # 0! = 1, which needs no frame
        jr      $ra

recurse:
        addiu   $sp, $sp, -24           # 16 bytes for the callee's arguments, and two saved registers
        sw      $ra, 20($sp)
        sw      $s0, 16($sp)

        move    $s0, $a0
        addiu   $a0, $a0, -1
        jal     factorial
        mul     $v0, $v0, $s0           # n * (n - 1)!

        lw      $s0, 16($sp)
        lw      $ra, 20($sp)
        addiu   $sp, $sp, 24
        jr      $ra
