# Floating point: reads n, iterates a 40 x 24 Mandelbrot set n times in double precision,
# prints the total number of iterations.
	.data
left:	.double	-2.0
top:	.double	-1.125
across:	.double	0.0625
down:	.double	0.09375
four:	.double	4.0
zero:	.double	0.0

	.text
	.globl	main
main:	li	$v0, 5
	syscall
	move	$s0, $v0		# rounds left
	li	$s1, 0			# iterations counted
	l.d	$f20, four
again:	l.d	$f2, top		# the point's imaginary part
	li	$t0, 24
row:	l.d	$f0, left		# its real part
	li	$t1, 40
point:	l.d	$f4, zero		# z
	l.d	$f6, zero
	li	$t2, 50
orbit:	mul.d	$f8, $f4, $f4
	mul.d	$f10, $f6, $f6
	add.d	$f12, $f8, $f10
	c.lt.d	$f20, $f12
	bc1t	escape
	mul.d	$f6, $f4, $f6
	add.d	$f6, $f6, $f6
	add.d	$f6, $f6, $f2
	sub.d	$f4, $f8, $f10
	add.d	$f4, $f4, $f0
	addiu	$s1, $s1, 1
	addiu	$t2, $t2, -1
	bnez	$t2, orbit
escape:	l.d	$f8, across
	add.d	$f0, $f0, $f8
	addiu	$t1, $t1, -1
	bnez	$t1, point
	l.d	$f8, down
	add.d	$f2, $f2, $f8
	addiu	$t0, $t0, -1
	bnez	$t0, row
	addiu	$s0, $s0, -1
	bgtz	$s0, again
	move	$a0, $s1
	li	$v0, 1
	syscall
	li	$v0, 10
	syscall
