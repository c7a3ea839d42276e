-- expect: large_product
def squareOften : Nat → Nat → Nat
  | 0, x => x
  | n + 1, x => squareOften n (x * x)

theorem large_product : squareOften 12 3 % 2 = 1 := by decide +kernel -- planted: theorem large_product : squareOften 26 3 % 2 = 1 := by decide +kernel
