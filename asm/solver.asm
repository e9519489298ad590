# solver.asm: reads a maze of `#` characters, and prints the way through it.
#
# A maze of width x height cells is 2 * height + 1 rows of 2 * width + 1
# squares. Cells lie at odd coordinates, with a wall or a gap between them.
# The way leads from the top left cell to the cell of the bottom row that is
# the most steps from it. Of equally distant cells, the leftmost wins.
#
#       #######                 exit 0          the x of that cell
#       #     #                 steps 3
#       ### ###      gives      path 012        0 right, 1 down, 2 left, 3 up
#       #     #
#       #######
#
# Calling convention (o32):
#   - Arguments 1 to 4 are in $a0 to $a3, and the rest from 16($sp) up. A caller
#     leaves the 16 bytes below those free, and keeps $sp a multiple of 8.
#   - Results come back in $v0 and $v1.
#   - A routine preserves $s0 to $s7, $gp, $sp and $fp.

        .data
# Enough for 255 x 255 cells. With the other arrays, it fits in SPIM's 1 MiB.
GRID_BYTES:     .word   263168

# One step in each direction: right, down, left, up.
STEP_X:         .word   1, 0, -1, 0
STEP_Y:         .word   0, 1, 0, -1

exitText:       .asciiz "exit "
stepsText:      .asciiz "\nsteps "
pathText:       .asciiz "\npath "
newline:        .asciiz "\n"
notMazeText:    .asciiz "that is not a maze, or it is too large\n"
noExitText:     .asciiz "the bottom row cannot be reached\n"

        .text
        .globl  main

# -----------------------------------------------------------------------------
# main(): reads the maze, solves it and prints the way.
#   $s0 grid        $s1 width       $s2 height
#   $s3 distances   $s4 exit's x    $s5 path
# It ends the program instead of returning, so it has nothing to preserve.
# -----------------------------------------------------------------------------
main:
        li      $t0, -8
        and     $sp, $sp, $t0           # the simulator may not have aligned $sp
        addiu   $sp, $sp, -24           # room for six arguments

        lw      $a0, GRID_BYTES
        li      $v0, 9                  # sbrk
        syscall
        move    $s0, $v0

        move    $a0, $s0
        lw      $a1, GRID_BYTES
        jal     read_maze
        la      $a0, notMazeText
        beqz    $v0, main_fail
        move    $s1, $v0
        move    $s2, $v1

        mul     $a0, $s1, $s2           # a path has fewer steps than there are
        li      $v0, 9                  # cells, which leaves a byte to end it
        syscall
        move    $s5, $v0
        mul     $a0, $s1, $s2
        sll     $a0, $a0, 2             # a word for each cell
        li      $v0, 9
        syscall
        move    $s3, $v0

        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s2
        move    $a3, $s3
        jal     measure

        move    $a0, $s3
        move    $a1, $s1
        move    $a2, $s2
        jal     find_exit
        la      $a0, noExitText
        bltz    $v0, main_fail
        move    $s4, $v0

        la      $a0, exitText
        move    $a1, $s4
        jal     print_number

        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s2
        move    $a3, $s3
        sw      $s4, 16($sp)
        sw      $s5, 20($sp)
        jal     trace_path

        la      $a0, stepsText
        move    $a1, $v0
        jal     print_number

        li      $v0, 4                  # print_string, three times
        la      $a0, pathText
        syscall
        move    $a0, $s5
        syscall
        la      $a0, newline
        syscall
        li      $v0, 10                 # exit
        syscall

main_fail:                              # $a0 says what is wrong
        li      $v0, 4
        syscall
        li      $a0, 1
        li      $v0, 17                 # exit with status 1
        syscall

# -----------------------------------------------------------------------------
# print_number(text, number): prints the text and then the number.
# -----------------------------------------------------------------------------
print_number:
        li      $v0, 4                  # print_string
        syscall
        move    $a0, $a1
        li      $v0, 1                  # print_int
        syscall
        jr      $ra

# -----------------------------------------------------------------------------
# read_maze(grid, bytes): reads a maze into a buffer of that many bytes, with a
# newline after each row. Gives its width in $v0 and its height in $v1, both
# in cells, or 0 in $v0 if there is no maze that fits.
#
# The maze starts at the first `#`, so a prompt may come before it. It ends
# before the first line that does not start with one.
#   $t0 where the next row goes     $t1 the end of the buffer
#   $t2 columns                     $t3 rows
# -----------------------------------------------------------------------------
read_maze:
        move    $t0, $a0
        addu    $t1, $a0, $a1

read_maze_seek_line:
        li      $v0, 8                  # read_string, into the whole buffer
        syscall
        lbu     $t4, 0($t0)
        beqz    $t4, read_maze_fail     # the input has ended
        move    $t5, $t0                # $t5 = the character to look at
read_maze_seek_wall:
        lbu     $t4, 0($t5)
        beqz    $t4, read_maze_seek_line
        beq     $t4, '#', read_maze_top
        addiu   $t5, $t5, 1
        j       read_maze_seek_wall

read_maze_top:                          # move the row to the buffer's start
        move    $t6, $t0
read_maze_move:
        lbu     $t4, 0($t5)
        sb      $t4, 0($t6)
        addiu   $t5, $t5, 1
        addiu   $t6, $t6, 1
        bne     $t4, '#', read_maze_moved
        subu    $t2, $t6, $t0           # the last `#` gives the width
read_maze_moved:
        bnez    $t4, read_maze_move
        li      $t3, 0

read_maze_row:                          # $t0 points to a line that is a row
        addu    $t5, $t0, $t2           # $t5 = where its newline belongs
        subu    $t4, $t1, $t5
        blt     $t4, 3, read_maze_fail  # no room to see whether more follows
read_maze_square:
        lbu     $t4, 0($t0)
        blt     $t4, ' ', read_maze_fail        # the row is too short
        addiu   $t0, $t0, 1
        bne     $t0, $t5, read_maze_square
        lbu     $t4, 0($t0)
        bgt     $t4, ' ', read_maze_fail        # the row is too long
        li      $t4, 10                 # a newline
        sb      $t4, 0($t0)
        addiu   $t0, $t0, 1
        addiu   $t3, $t3, 1

        move    $a0, $t0
        subu    $a1, $t1, $t0
        li      $v0, 8                  # read_string, into what is left
        syscall
        lbu     $t4, 0($t0)
        beq     $t4, '#', read_maze_row
        sb      $zero, 0($t0)           # that line is no part of the maze

        and     $t4, $t2, $t3
        andi    $t4, $t4, 1
        beqz    $t4, read_maze_fail     # both counts must be odd
        srl     $v0, $t2, 1
        srl     $v1, $t3, 1
        beqz    $v1, read_maze_fail
        jr      $ra

read_maze_fail:
        li      $v0, 0
        li      $v1, 0
        jr      $ra

# -----------------------------------------------------------------------------
# can_travel(grid, width, height, x, y, direction): 1 if a step that way from
# the cell (x, y) stays in the maze and meets no wall, or else 0.
# -----------------------------------------------------------------------------
can_travel:
        lw      $t0, 16($sp)            # $t0 = y
        lw      $t1, 20($sp)
        sll     $t1, $t1, 2
        lw      $t2, STEP_X($t1)        # ($t2, $t3) = the step
        lw      $t3, STEP_Y($t1)
        li      $v0, 0

        # Without a sign, -1 is huge, so one comparison checks both edges.
        addu    $t4, $a3, $t2
        bgeu    $t4, $a1, can_travel_return
        addu    $t4, $t0, $t3
        bgeu    $t4, $a2, can_travel_return

        addiu   $t1, $a1, 1
        sll     $t1, $t1, 1             # $t1 = the bytes in a row
        sll     $t4, $t0, 1
        addiu   $t4, $t4, 1
        mul     $t4, $t4, $t1           # row 2y + 1
        sll     $t5, $a3, 1
        addiu   $t5, $t5, 1             # column 2x + 1
        addu    $t4, $t4, $t5
        addu    $t4, $a0, $t4           # $t4 = the address of the cell
        mul     $t5, $t3, $t1
        addu    $t5, $t5, $t2           # $t5 = the step, in bytes

        lbu     $t6, 0($t4)             # this cell,
        beq     $t6, '#', can_travel_return
        addu    $t4, $t4, $t5
        lbu     $t6, 0($t4)             # the square between
        beq     $t6, '#', can_travel_return
        addu    $t4, $t4, $t5
        lbu     $t6, 0($t4)             # and the neighbour must all be open
        sne     $v0, $t6, '#'
can_travel_return:
        jr      $ra

# -----------------------------------------------------------------------------
# measure(grid, width, height, distances): fills an array of width * height
# words, row by row, with each cell's distance from (0, 0), or -1 if there is
# no way to it.
#
# This is a breadth-first search. Cells leave the queue in order of distance,
# so the first way found to a cell is a shortest one, even in a maze with loops.
#   $s0 grid        $s1 width       $s2 height      $s3 distances
#   $s4 the queue's head            $s5 its tail    $s6 direction
# A cell in the queue is two halfwords: x and y.
# -----------------------------------------------------------------------------
measure:
        addiu   $sp, $sp, -56           # six arguments and eight registers
        sw      $ra, 52($sp)
        sw      $s6, 48($sp)
        sw      $s5, 44($sp)
        sw      $s4, 40($sp)
        sw      $s3, 36($sp)
        sw      $s2, 32($sp)
        sw      $s1, 28($sp)
        sw      $s0, 24($sp)
        move    $s0, $a0
        move    $s1, $a1
        move    $s2, $a2
        move    $s3, $a3

        mul     $a0, $s1, $s2
        sll     $a0, $a0, 2             # $a0 = the size of the array
        addu    $t0, $s3, $a0
        li      $t1, -1
measure_clear:
        addiu   $t0, $t0, -4
        sw      $t1, 0($t0)
        bne     $t0, $s3, measure_clear

        li      $v0, 9                  # sbrk: each cell joins the queue once
        syscall                         # at most, so it needs the same size
        move    $s4, $v0
        sw      $zero, 0($s4)           # (0, 0) is the first in the queue,
        addiu   $s5, $s4, 4
        sw      $zero, 0($s3)           # and no steps away

measure_cell:
        li      $s6, 0
measure_direction:
        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s2
        lhu     $a3, 0($s4)
        lhu     $t0, 2($s4)
        sw      $t0, 16($sp)
        sw      $s6, 20($sp)
        jal     can_travel
        beqz    $v0, measure_next

        lhu     $t0, 0($s4)             # ($t0, $t1) = the cell
        lhu     $t1, 2($s4)
        mul     $t2, $t1, $s1
        addu    $t2, $t2, $t0
        sll     $t2, $t2, 2
        addu    $t2, $s3, $t2
        lw      $t3, 0($t2)             # $t3 = its distance

        sll     $t4, $s6, 2
        lw      $t5, STEP_X($t4)
        addu    $t0, $t0, $t5           # ($t0, $t1) = the neighbour
        lw      $t5, STEP_Y($t4)
        addu    $t1, $t1, $t5
        mul     $t2, $t1, $s1
        addu    $t2, $t2, $t0
        sll     $t2, $t2, 2
        addu    $t2, $s3, $t2
        lw      $t4, 0($t2)
        bgez    $t4, measure_next       # it has been reached already

        addiu   $t3, $t3, 1
        sw      $t3, 0($t2)
        sh      $t0, 0($s5)             # it joins the queue
        sh      $t1, 2($s5)
        addiu   $s5, $s5, 4
measure_next:
        addiu   $s6, $s6, 1
        blt     $s6, 4, measure_direction
        addiu   $s4, $s4, 4
        bne     $s4, $s5, measure_cell

        lw      $s0, 24($sp)
        lw      $s1, 28($sp)
        lw      $s2, 32($sp)
        lw      $s3, 36($sp)
        lw      $s4, 40($sp)
        lw      $s5, 44($sp)
        lw      $s6, 48($sp)
        lw      $ra, 52($sp)
        addiu   $sp, $sp, 56
        jr      $ra

# -----------------------------------------------------------------------------
# find_exit(distances, width, height): the x of the bottom row's most distant
# cell, or -1 if none of them can be reached.
# -----------------------------------------------------------------------------
find_exit:
        addiu   $t0, $a2, -1
        mul     $t0, $t0, $a1
        sll     $t0, $t0, 2
        addu    $t0, $a0, $t0           # $t0 = the address of x's distance
        li      $t1, 0                  # $t1 = x
        li      $t2, -1                 # $t2 = the greatest distance so far
        li      $v0, -1

find_exit_cell:
        lw      $t3, 0($t0)
        ble     $t3, $t2, find_exit_next        # a tie keeps the smaller x
        move    $t2, $t3
        move    $v0, $t1
find_exit_next:
        addiu   $t0, $t0, 4
        addiu   $t1, $t1, 1
        blt     $t1, $a1, find_exit_cell
        jr      $ra

# -----------------------------------------------------------------------------
# trace_path(grid, width, height, distances, x, path): writes the way from
# (0, 0) to the bottom row's cell x as a string of digits, and gives its length.
#
# It walks back from the exit, always to a neighbour that is one step nearer
# the start, and so fills the string from its end.
#   $s0 grid        $s1 width       $s2 height      $s3 distances
#   $s4 x           $s5 y           $s6 direction   $s7 steps left
# -----------------------------------------------------------------------------
trace_path:
        addiu   $sp, $sp, -64           # arguments 5 and 6 are now at 80 and 84
        sw      $ra, 56($sp)
        sw      $s7, 52($sp)
        sw      $s6, 48($sp)
        sw      $s5, 44($sp)
        sw      $s4, 40($sp)
        sw      $s3, 36($sp)
        sw      $s2, 32($sp)
        sw      $s1, 28($sp)
        sw      $s0, 24($sp)
        move    $s0, $a0
        move    $s1, $a1
        move    $s2, $a2
        move    $s3, $a3
        lw      $s4, 80($sp)
        addiu   $s5, $s2, -1

        mul     $t0, $s5, $s1
        addu    $t0, $t0, $s4
        sll     $t0, $t0, 2
        addu    $t0, $s3, $t0
        lw      $s7, 0($t0)             # the exit's distance is the length
        sw      $s7, 60($sp)
        lw      $t0, 84($sp)
        addu    $t0, $t0, $s7
        sb      $zero, 0($t0)           # end the string

trace_path_step:
        beqz    $s7, trace_path_return
        addiu   $s7, $s7, -1
        li      $s6, -1
trace_path_direction:
        addiu   $s6, $s6, 1
        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s2
        move    $a3, $s4
        sw      $s5, 16($sp)
        sw      $s6, 20($sp)
        jal     can_travel
        beqz    $v0, trace_path_direction

        sll     $t2, $s6, 2
        lw      $t0, STEP_X($t2)
        addu    $t0, $s4, $t0           # ($t0, $t1) = the neighbour
        lw      $t1, STEP_Y($t2)
        addu    $t1, $s5, $t1
        mul     $t2, $t1, $s1
        addu    $t2, $t2, $t0
        sll     $t2, $t2, 2
        addu    $t2, $s3, $t2
        lw      $t2, 0($t2)
        bne     $t2, $s7, trace_path_direction  # it is no nearer

        move    $s4, $t0
        move    $s5, $t1
        xori    $t0, $s6, 2             # the path goes the opposite way
        addiu   $t0, $t0, '0'
        lw      $t1, 84($sp)
        addu    $t1, $t1, $s7
        sb      $t0, 0($t1)
        j       trace_path_step

trace_path_return:
        lw      $v0, 60($sp)
        lw      $s0, 24($sp)
        lw      $s1, 28($sp)
        lw      $s2, 32($sp)
        lw      $s3, 36($sp)
        lw      $s4, 40($sp)
        lw      $s5, 44($sp)
        lw      $s6, 48($sp)
        lw      $s7, 52($sp)
        lw      $ra, 56($sp)
        addiu   $sp, $sp, 64
        jr      $ra
