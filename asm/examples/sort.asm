# Reads a count and that many integers, one a line, and prints them in order.
# Shows: an array on the heap, pointer loops, and a leaf routine.

        .text
        .globl  main
main:   li      $v0, 5                  # $v0 = read_int()
        syscall
        blez    $v0, done
        sll     $s1, $v0, 2             # four bytes a number
        move    $a0, $s1
        li      $v0, 9                  # $v0 = sbrk($a0)
        syscall
        move    $s0, $v0                # $s0 = the first element
        addu    $s1, $s0, $s1           # $s1 = just past the last

        move    $t0, $s0
read:   li      $v0, 5
        syscall
        sw      $v0, 0($t0)
        addiu   $t0, $t0, 4
        bne     $t0, $s1, read

        move    $a0, $s0
        move    $a1, $s1
        jal     sort

print:  lw      $a0, 0($s0)
        li      $v0, 1                  # print_int($a0)
        syscall
        li      $a0, 10                 # a newline
        li      $v0, 11                 # print_char($a0)
        syscall
        addiu   $s0, $s0, 4
        bne     $s0, $s1, print

done:   li      $v0, 10                 # exit()
        syscall

# void sort(int *first, int *end): an insertion sort.
# It calls nothing and uses only $t registers, so it needs no frame.
sort:   move    $t0, $a0                # everything before $t0 is in order
next:   beq     $t0, $a1, sorted
        lw      $t1, 0($t0)             # the number to insert
        move    $t2, $t0                # the gap
shift:  beq     $t2, $a0, insert
        lw      $t3, -4($t2)
        ble     $t3, $t1, insert
        sw      $t3, 0($t2)             # move a larger number up
        addiu   $t2, $t2, -4
        j       shift
insert: sw      $t1, 0($t2)
        addiu   $t0, $t0, 4
        j       next
sorted: jr      $ra
