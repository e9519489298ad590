# maze.asm: the helpers of a maze generator.
#
# Part 1: write rand, XYToIndex, IsInBounds and PrintGrid. Check your work with
# `mipsmaze diff maze.asm --part 1`.
#
# Calling convention (the course's own, not o32):
#   - The caller stores arguments just below $sp, without moving $sp.
#   - A result comes back in -4($sp).
#   - A routine preserves every register that it uses.
#   - A routine that calls no other may keep registers below $sp. One that
#     does call must first lower $sp past everything that it wants to keep.

        .data
# To change the size, set these three words and the .space of grid. The maze
# itself, without the newline column, needs an odd width and an odd height.
GRID_WIDTH:     .word   80              # columns, counting each row's newline
GRID_HEIGHT:    .word   23              # rows
GRID_SIZE:      .word   1840            # GRID_WIDTH * GRID_HEIGHT

RGEN:           .word   1140671485      # the random generator's multiplier
rSeed:          .word   0               # the random generator's state
SEED_MIN:       .word   1073741824
SEED_MAX:       .word   2147483646

seedPrompt:     .asciiz "Enter a seed (1073741824 to 2147483646): "

grid:           .space  1841            # GRID_SIZE, and a zero to end the string

        .text
        .globl  main

# -----------------------------------------------------------------------------
# main(): asks for a seed, tries the routines and prints the solid grid.
# -----------------------------------------------------------------------------
main:
        sw      $ra, 0($sp)             # every jal below overwrites $ra

        jal     srand
        jal     ResetGrid

        # Try each of your routines here. This prints XYToIndex(1, 5), which is 401.
        li      $t0, 1
        sw      $t0, -8($sp)
        li      $t0, 5
        sw      $t0, -12($sp)
        jal     XYToIndex
        lw      $a0, -4($sp)
        li      $v0, 1                  # print_int
        syscall
        li      $a0, 10                 # a newline
        li      $v0, 11                 # print_char
        syscall

        jal     PrintGrid

        lw      $ra, 0($sp)
        jr      $ra

# -----------------------------------------------------------------------------
# srand(): asks for a seed until it gets one in range, and stores it in rSeed.
# -----------------------------------------------------------------------------
srand:
        sw      $v0, -4($sp)
        sw      $a0, -8($sp)
        sw      $t0, -12($sp)

srand_ask:
        la      $a0, seedPrompt
        li      $v0, 4                  # print_string
        syscall
        li      $v0, 5                  # read_int
        syscall

        lw      $t0, SEED_MIN
        blt     $v0, $t0, srand_ask
        lw      $t0, SEED_MAX
        bgt     $v0, $t0, srand_ask
        sw      $v0, rSeed

        lw      $t0, -12($sp)
        lw      $a0, -8($sp)
        lw      $v0, -4($sp)
        jr      $ra

# -----------------------------------------------------------------------------
# rand(min, max): a random number from min to max, both included.
#   min     -8($sp)
#   max    -12($sp)
#   result  -4($sp)
#
# The 64-bit product RGEN * rSeed gives two words. The low one is the next
# seed. The high one is the more random, so the result comes from it.
# -----------------------------------------------------------------------------
rand:
        # TODO: multiply RGEN by rSeed, unsigned. Store the low word in rSeed, and
        # return min + (the high word modulo (max - min + 1)).

        jr      $ra

# -----------------------------------------------------------------------------
# ResetGrid(): fills the grid with walls, and ends each row with a newline.
# -----------------------------------------------------------------------------
ResetGrid:
        sw      $t0, -4($sp)
        sw      $t1, -8($sp)
        sw      $t2, -12($sp)
        sw      $t3, -16($sp)

        la      $t0, grid               # $t0 = the next square to fill
        lw      $t1, GRID_SIZE
        addu    $t1, $t0, $t1           # $t1 = the end of the grid

ResetGrid_row:
        lw      $t2, GRID_WIDTH
        addu    $t2, $t0, $t2
        addiu   $t2, $t2, -1            # $t2 = the place of this row's newline
        li      $t3, '#'
ResetGrid_square:
        sb      $t3, 0($t0)
        addiu   $t0, $t0, 1
        bltu    $t0, $t2, ResetGrid_square

        li      $t3, 10                 # a newline
        sb      $t3, 0($t0)
        addiu   $t0, $t0, 1
        bltu    $t0, $t1, ResetGrid_row

        lw      $t3, -16($sp)
        lw      $t2, -12($sp)
        lw      $t1, -8($sp)
        lw      $t0, -4($sp)
        jr      $ra

# -----------------------------------------------------------------------------
# XYToIndex(x, y): the position of square (x, y) in grid.
#   x       -8($sp)
#   y      -12($sp)
#   result  -4($sp)
# -----------------------------------------------------------------------------
XYToIndex:
        # TODO: return y * GRID_WIDTH + x.

        jr      $ra

# -----------------------------------------------------------------------------
# IsInBounds(x, y): 1 if (x, y) is a square of the maze, and 0 if not.
#   x       -8($sp)
#   y      -12($sp)
#   result  -4($sp)
# -----------------------------------------------------------------------------
IsInBounds:
        # TODO: x must be from 0 to GRID_WIDTH - 2, as the last column holds the
        # newlines, and y from 0 to GRID_HEIGHT - 1.

        jr      $ra

# -----------------------------------------------------------------------------
# PrintGrid(): prints the grid. Its rows carry their own newlines, so it is
# one string.
# -----------------------------------------------------------------------------
PrintGrid:
        # TODO: print grid with syscall 4, and leave $v0 and $a0 as you found them.

        jr      $ra
