# Lets a SPIM program run under qemu-mipsel: an entry point, and services 1, 4, 5 and 10 on top of Linux's.
# The benchmark replaces each `syscall` of the program by `service`.
	.macro	service
	la	$k1, .Lback\@
	j	dispatch
.Lback\@:
	.endm

	.lcomm	saved, 128
	.lcomm	digits, 32

	.text
	.globl	__start
__start:
	addiu	$sp, $sp, -16
	jal	main
exit:	li	$a0, 0
	li	$v0, 4001
	syscall

dispatch:
	beq	$v0, 10, exit
	la	$k0, saved
	.irp	n, 2, 3, 4, 5, 6, 7, 8, 9
	sw	$\n, 4 * \n($k0)
	.endr
	beq	$v0, 4, print_string
	beq	$v0, 5, read_integer

	# Prints a number that is not negative.
	la	$a1, digits + 31
	sb	$zero, 0($a1)
1:	remu	$t0, $a0, 10
	divu	$a0, $a0, 10
	addiu	$t0, $t0, 48
	addiu	$a1, $a1, -1
	sb	$t0, 0($a1)
	bnez	$a0, 1b
	move	$a0, $a1

print_string:
	move	$a1, $a0
	li	$a2, -1
1:	addiu	$a2, $a2, 1
	addu	$t0, $a1, $a2
	lb	$t0, 0($t0)
	bnez	$t0, 1b
	li	$a0, 1
	li	$v0, 4004
	syscall
	b	restore

read_integer:
	li	$a0, 0
	la	$a1, digits
	li	$a2, 31
	li	$v0, 4003
	syscall
	li	$v0, 0
1:	lb	$t0, 0($a1)
	addiu	$t0, $t0, -48
	bgeu	$t0, 10, 2f
	mul	$v0, $v0, 10
	addu	$v0, $v0, $t0
	addiu	$a1, $a1, 1
	b	1b
2:	sw	$v0, 8($k0)

restore:
	.irp	n, 2, 3, 4, 5, 6, 7, 8, 9
	lw	$\n, 4 * \n($k0)
	.endr
	jr	$k1
