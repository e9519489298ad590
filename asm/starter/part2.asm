# maze.asm: carves a random maze by recursive backtracking, and prints it.
#
# Part 2: write Visit. Check your work with `mipsmaze diff maze.asm`.
#
# The grid starts as solid wall. Rooms lie at odd coordinates, with one square
# of wall between neighbours. Visit opens a room, and then tunnels to each
# neighbour that is still solid, in a random order.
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

# One step in each direction: NORTH = 0, EAST = 1, SOUTH = 2, WEST = 3.
STEP_X:         .word   0, 1, 0, -1
STEP_Y:         .word   -1, 0, 1, 0

seedPrompt:     .asciiz "Enter a seed (1073741824 to 2147483646): "

grid:           .space  1841            # GRID_SIZE, and a zero to end the string

        .text
        .globl  main

# -----------------------------------------------------------------------------
# main(): asks for a seed, carves the maze and prints it.
# -----------------------------------------------------------------------------
main:
        sw      $ra, 0($sp)             # every jal below overwrites $ra

        jal     srand
        jal     ResetGrid

        li      $t0, 1
        sw      $t0, -4($sp)
        sw      $t0, -8($sp)
        jal     Visit                   # Visit(1, 1)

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
        sw      $t0, -16($sp)
        sw      $t1, -20($sp)
        sw      $t2, -24($sp)

        lw      $t0, RGEN
        lw      $t1, rSeed
        multu   $t0, $t1
        mflo    $t1
        sw      $t1, rSeed
        mfhi    $t0                     # $t0 = the high word

        lw      $t1, -8($sp)            # $t1 = min
        lw      $t2, -12($sp)
        subu    $t2, $t2, $t1
        addiu   $t2, $t2, 1             # $t2 = max - min + 1
        divu    $t0, $t2
        mfhi    $t0                     # the remainder: 0 to max - min
        addu    $t0, $t0, $t1           # + min
        sw      $t0, -4($sp)

        lw      $t2, -24($sp)
        lw      $t1, -20($sp)
        lw      $t0, -16($sp)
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
        sw      $t0, -16($sp)
        sw      $t1, -20($sp)

        lw      $t0, -12($sp)
        lw      $t1, GRID_WIDTH
        mul     $t0, $t0, $t1           # y * GRID_WIDTH
        lw      $t1, -8($sp)
        addu    $t0, $t0, $t1           # + x
        sw      $t0, -4($sp)

        lw      $t1, -20($sp)
        lw      $t0, -16($sp)
        jr      $ra

# -----------------------------------------------------------------------------
# IsInBounds(x, y): 1 if (x, y) is a square of the maze, and 0 if not.
#   x       -8($sp)
#   y      -12($sp)
#   result  -4($sp)
# -----------------------------------------------------------------------------
IsInBounds:
        sw      $t0, -16($sp)
        sw      $t1, -20($sp)

        sw      $zero, -4($sp)          # outside, unless all four tests pass

        lw      $t0, -8($sp)            # x
        lw      $t1, GRID_WIDTH
        addiu   $t1, $t1, -1            # the newline column is not a square
        bltz    $t0, IsInBounds_done
        bge     $t0, $t1, IsInBounds_done

        lw      $t0, -12($sp)           # y
        lw      $t1, GRID_HEIGHT
        bltz    $t0, IsInBounds_done
        bge     $t0, $t1, IsInBounds_done

        li      $t0, 1                  # inside
        sw      $t0, -4($sp)

IsInBounds_done:
        lw      $t1, -20($sp)
        lw      $t0, -16($sp)
        jr      $ra

# -----------------------------------------------------------------------------
# Visit(x, y): opens room (x, y), and then every solid room that it can reach.
#   x       -4($sp)
#   y       -8($sp)
#
# Every call has a frame of its own, which is how hundreds of unfinished calls
# each remember their room and the directions that they have yet to try.
# Draw your frame here before you write the code.
# -----------------------------------------------------------------------------
Visit:
        # TODO: write Visit.
        #   1. Lower $sp, and save $ra and every register that you will use.
        #   2. Make square (x, y) a space.
        #   3. Start a local array as [NORTH, EAST, SOUTH, WEST]. For i from 0 to 3,
        #      swap element i with element rand(0, 3).
        #   4. For each direction in the array, take the square two steps that way.
        #      If it is in bounds and still '#', make the square between a space,
        #      and Visit the far square.
        #   5. Restore the registers and $sp.

        jr      $ra

# -----------------------------------------------------------------------------
# PrintGrid(): prints the grid. Its rows carry their own newlines, so it is
# one string.
# -----------------------------------------------------------------------------
PrintGrid:
        sw      $v0, -4($sp)
        sw      $a0, -8($sp)

        la      $a0, grid
        li      $v0, 4                  # print_string
        syscall

        lw      $a0, -8($sp)
        lw      $v0, -4($sp)
        jr      $ra
