# Asks for a name and greets it.
# Shows: strings in .data, and the syscalls that read and print them.

        .data
prompt: .asciiz "What is your name?\n"
hello:  .asciiz "Hello, "
name:   .space  64                      # room for 63 characters and the closing zero

        .text
        .globl  main
main:   la      $a0, prompt
        li      $v0, 4                  # print_string($a0)
        syscall

        la      $a0, name
        li      $a1, 64
        li      $v0, 8                  # read_string($a0, $a1), which keeps the newline
        syscall

        la      $a0, hello
        li      $v0, 4
        syscall
        la      $a0, name
        li      $v0, 4
        syscall

        li      $v0, 10                 # exit()
        syscall
